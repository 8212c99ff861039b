"""Django's settings, from the `PODIUM_*` environment variables. Importing this writes nothing."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import environ

from podium.files import InputError
from podium.server.competitions import registry

_env = environ.Env()


def _url(name: str, *schemes: str) -> str:
    """The message never quotes the value, which may hold a password."""
    url: str = _env.str(name, "").strip()
    with suppress(ValueError):
        if not url or ((parts := urlsplit(url)).scheme in schemes and parts.port != 0):
            return url
    starts = " or ".join(f"{scheme}://" for scheme in schemes)
    raise InputError(
        f"{name} must be a URL that starts with {starts}, any password in it percent-encoded"
    )


def _folders(name: str) -> list[Path]:
    """Every folder of this name in the site, and in the packages of the installed competitions."""
    roots = (Path(__file__).parent, *map(registry.folder, registry.packages()))
    return list(dict.fromkeys(found for root in roots for found in sorted(root.rglob(name))))


def _seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if 1 <= (seconds := float(_env.str(name, str(default)))) <= 86_400:
            return seconds
    raise InputError(f"{name} must be a number of seconds, from 1 to 86400")


DATA = Path(_env.str("PODIUM_DATA", "podium-data")).resolve()
SITE_URL = _url("PODIUM_URL", "https", "http").rstrip("/") or "http://127.0.0.1:8000"
SITE_TITLE = _env.str("PODIUM_TITLE", "Podium")
DATABASE_URL = _url("PODIUM_DATABASE_URL", "postgresql", "postgres")
STORAGE_URL = _url("PODIUM_STORAGE_URL", "s3")
SMTP_URL = _url("PODIUM_SMTP_URL", "smtp+tls", "smtp+ssl", "smtp")
WORKER_TIMEOUT = _seconds("PODIUM_WORKER_TIMEOUT", 30.0)

SECRET_KEY_FILE = DATA / "secret-key"
SECRET_KEY = _env.str("PODIUM_SECRET_KEY", "") or (
    SECRET_KEY_FILE.read_text(encoding="utf-8").strip() if SECRET_KEY_FILE.exists() else ""
)

# An https address is the production setting.
PRODUCTION = SITE_URL.startswith("https:")
DEBUG = False
ALLOWED_HOSTS = [urlsplit(SITE_URL).hostname, "127.0.0.1", "localhost", "[::1]"]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
CSRF_FAILURE_VIEW = "podium.server.web.errors.expired_form"
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PRODUCTION
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = PRODUCTION
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if PRODUCTION else 0
SECURE_REDIRECT_EXEMPT = ["^health$"]

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "podium.server",
]
MIDDLEWARE = [
    "podium.server.web.middleware.ArrivalTimeAndHeaders",
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "podium.server.web.middleware.RefusalPages",
]
ROOT_URLCONF = "podium.server.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": _folders("templates"),
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["podium.server.web.tags", "django.templatetags.static"],
            "libraries": registry.modules("tags"),
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [Path(__file__).parent.parent / "report" / "static", *_folders("static")]
SERVESTATIC_USE_FINDERS = True

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if DATABASE_URL:
    _database = _env.db_url_config(DATABASE_URL)
    _pool = {"min_size": 1, "max_size": 16, "timeout": 60}
    _database["OPTIONS"] = _database.get("OPTIONS", {}) | {"pool": _pool}
    _database["CONN_HEALTH_CHECKS"] = True
else:
    # IMMEDIATE takes the write lock as a transaction begins: SQLite's stand-in for row locks.
    _options = {"transaction_mode": "IMMEDIATE", "timeout": 60}
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "podium.sqlite3",
        "OPTIONS": _options | {"init_command": "PRAGMA journal_mode=WAL"},
    }
DATABASES = {"default": _database}

if STORAGE_URL:
    _bucket = urlsplit(STORAGE_URL)
    _storage = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket.netloc,
            "location": _bucket.path.strip("/"),
            "max_memory_size": 5_000_000,
        },
    }
else:
    _storage = {
        "BACKEND": "podium.server.services.storage.FsyncedStorage",
        "OPTIONS": {"location": DATA / "files"},
    }
STORAGES = {
    "default": _storage,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.TemporaryFileUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 2

DEFAULT_FROM_EMAIL = _env.str("PODIUM_MAIL_FROM", "podium@localhost")
EMAIL_TIMEOUT = 20
if SMTP_URL:
    globals().update(_env.email_url_config(SMTP_URL))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA / "mail"

AUTH_USER_MODEL = "server.Account"
# An address is unique among confirmed accounts, and only those can sign in.
SILENCED_SYSTEM_CHECKS = ["auth.E003"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "sign-in", "team", "home"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

TIME_ZONE, USE_TZ, USE_I18N = "UTC", True, False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"timed": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "timed"}},
    "loggers": {
        "django": {"handlers": ["stderr"], "level": "ERROR"},
        "podium.server": {"handlers": ["stderr"], "level": "INFO"},
    },
}
