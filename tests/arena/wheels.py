"""Tiny wheels, so that packages can be installed for real with no network."""

import zipfile


def write_wheel(folder, name, version="1.0", *, needs=(), files=None):
    folder.mkdir(exist_ok=True)
    module = name.replace("-", "_")
    record = f"{module}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    fields += [f"Requires-Dist: {each}" for each in needs]
    contents = {
        f"{module}/__init__.py": f"VERSION = {version!r}\n",
        f"{record}/METADATA": "\n".join(fields),
        f"{record}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{record}/entry_points.txt": f"[console_scripts]\n{name} = {module}:main\n",
        **(files or {}),
    }
    contents[f"{record}/RECORD"] = "".join(f"{n},,\n" for n in (*contents, f"{record}/RECORD"))
    with zipfile.ZipFile(folder / f"{module}-{version}-py3-none-any.whl", "w") as wheel:
        for place, data in contents.items():
            wheel.writestr(place, data)
    return folder
