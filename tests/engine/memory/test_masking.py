"""Secrets as people paste them, and code that only looks like them."""

from transcripts import converse, spoken

KEY_LINE = "MIIEowIBAAKCAQEA7x" * 3
BEGIN = "-----BEGIN RSA PRIVATE " + "KEY-----"
# The secret stands between « and ».
SECRETS = [
    "apiKey = `«hunter2x9»`", 'secret = b"«hunter2x9»"', 'token = f"«hunter2x9»"', "password = rb'«hunter2x9»'",
    'password = """«hunter2x9»"""', "secret = '''«\nhunter2x9\n»'''", 'string password = @"«hunter2x9»";',
    'const API_KEY: &str = "«hunter2x9»";', 'static TOKEN: &\'static str = r#"«hunter2x9»"#;',
    'var password string = "«hunter2x9»"', 'password: str | None = "«hunter2x9»"', 'char password[] = "«hunter2x9»";',
    'token: Optional[str] = "«hunter2x9»"', 'password = "«hun\\"ter 2x9»"', 'token=make(password="«hunter2x9»")',
    "**Password:** «hunter2x9»", "**Password**: «hunter»", "- **API key:** `«hunter2x9»`", "`password`: «hunter2x9»",
    "SECRET_KEY_BASE=«hunter2x9»", "secret_key_base: «hunter2x9»", "DB_PASSWORD_2=«hunter2x9»",
    "PASSWORD=«ab&hunter2x9»", "export DB_PASSWORD=«a;b,hunter2x9» && run", "password: «ab&hunter2x9»",
    "x?token=«hunter2x9»&y=1", "Server=db;PASSWORD=«hunter2x9»;Port=1", "TOKEN=«" + "x1" * 3000 + "»",
    "password:\n  «hunter2x9»", 'API_KEY =\n    "«hunter2x9»";', 'SECRET_KEY = (\n    "«hunter2x9»"\n)',
    "password: >-\r\n  «hunter2x9»\r\n", "> Password:\n> «hunter2x9»", '"token":\n  "«hunter2x9»",', "Password: «hunter»\r\nok",
    "token: «hunter2x9» and x = 5", "secret: «aHVudGVy==»", r"password = '«hunter2x9\»'", 'token = "«$UP$ide»"',
    "postgres://u:«a/hunter2x9»@host/db", "redis://:«a@hunter2x9»@host",
    f"> «{BEGIN}\n> {KEY_LINE}\n> {KEY_LINE}»\nThanks", f"# «{BEGIN}\n# Proc-Type: 4,ENCRYPTED\n#\n# {KEY_LINE}»",
]  # fmt: skip
INNOCENT = [
    "token = next(tokens)", "password: str | None = None", "var password string", "token: Token = lexer.next()",
    "TOKEN_URL=https://host/oauth", "max_tokens=2000", "token_type = 'bearer'", "password_file = '/run/db'",
    "PASSWORD=\nPORT=5432", "password:\n  type: string", "if not token:\n    return None", "for t in token:\n    count+=1",
    'class Token:\n    """A word."""', '"credentials":\n  "user": 1', "if token:\n    self.next()", "if token === other",
    'token = f"{prefix}"', "apiKey = `${prefix}-x`", "The token:\n```py\nx = 1\n```", "**Token:** it expires",
    "Set `TOKEN=` and `PORT=` first", 'input("Password: ") + "x"', "http://host:8080/a@b", "http://[::1]/a@b",
    "f(token=token, secret=secret)", "password = settings.DB_PASSWORD",
]  # fmt: skip


def kept(repo, texts):
    converse(repo, "s-1", *((each, "ok") for each in texts))
    return [words for role, words in spoken(repo) if role == "User"]


def test_a_secret_is_masked_and_what_is_around_it_stays(project):
    pasted = [each.replace("«", "").replace("»", "") for each in SECRETS]
    expected = [each.partition("«")[0] + "[masked]" + each.partition("»")[2] for each in SECRETS]
    assert kept(project(), pasted) == expected


def test_ordinary_code_stays(project):
    assert kept(project(), INNOCENT) == INNOCENT
