"""Real container images, made with umoci and skopeo."""

import io
import subprocess
import tarfile

# It answers with the value of the question, as Perl, in the per-call form. A ~ stands for a space.
SERVER = rb"""
socket(S, 2, 1, 0); bind(S, pack("Sna4x8", 2, $ENV{PORT}, "")) or die $!; listen(S, 5);
sub slurp { open(my $file, "<", $_[0]) or return "unreadable"; local $/; <$file> }
while (accept(C, S)) {
    my ($route, $length, $body) = (scalar <C>, 0, "");
    while (<C>) { last if /^\r$/; $length = $1 if /^Content-Length: (\d+)/i }
    read(C, $body, $length);
    my ($code) = $body =~ /"question_text": "(.*?)"/;
    my $answer = eval $code =~ tr/~/ /r;
    my $known = $code || index($route, $ENV{HEALTH} // "/health") > 0;
    print C "HTTP/1.0 ", $known ? 200 : 404, " x\r\n\r\n", qq({"answer": "$answer"});
    close C;
}
"""


def tool(*command):
    subprocess.run(command, check=True, capture_output=True)


def file(name, data=b"", **fields):
    header = tarfile.TarInfo(name.lstrip("/"))
    header.size, header.mode = len(data), 0o755
    for field, value in fields.items():
        setattr(header, field, value)
    return header, data


def link(name, target, kind=tarfile.SYMTYPE):
    return file(name, type=kind, linkname=str(target))


def write_tar(path, members, mode="w"):
    with tarfile.open(path, mode) as tar:
        for header, data in members:
            tar.addfile(header, io.BytesIO(data))
    return path


def read_tar(path):
    with tarfile.open(path) as tar:
        return [(m, tar.extractfile(m).read() if m.isreg() else b"") for m in tar]


class ImageBuilder:
    def __init__(self, layout):
        self.layout, self.name = layout, f"{layout}:latest"

    def add(self, *members):
        layer = write_tar(self.layout.with_name("layer.tar"), members)
        tool("umoci", "raw", "add-layer", "--image", self.name, layer)
        return self

    def configure(self, *options, **config):
        options += tuple(f"--config.{key}={value}" for key, value in config.items())
        tool("umoci", "config", "--image", self.name, *options)
        return self

    def save(self, kind="docker-archive", *options):
        path = self.layout.with_name(f"{kind}.tar")
        path.unlink(missing_ok=True)
        tool(
            "skopeo", "--insecure-policy", "copy", *options, f"oci:{self.name}", f"{kind}:{path}:x"
        )
        return path
