"""The calls that bring data into a script or act on it, across languages, as data.

Each pattern comes with words of which a statement must hold one before the pattern is compiled.
All are matched in lower case.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

# These keep the cost of a statement in line with its length, however its calls nest.
LONGEST = 4000
CROWD = 16


class Calls:
    def __init__(self, hints: str, pattern: str) -> None:
        self.hints = hints.split()
        self.pattern = pattern

    def is_hinted(self, code: str) -> bool:
        return any(map(code.__contains__, self.hints))

    def search(self, code: str) -> re.Match[str] | None:
        return re.search(self.pattern, code) if self.is_hinted(code) else None

    def every(self, code: str) -> Iterator[tuple[re.Match[str], str]]:
        """Each call with its arguments. After the first `CROWD`, nested calls are left out."""
        if not self.is_hinted(code):
            return
        covered = 0
        for count, call in enumerate(re.finditer(self.pattern, code)):
            if count < CROWD or call.start() >= covered:
                given = arguments_of(call)
                yield call, given
                covered = call.end() + len(given)


def arguments_of(call: re.Match[str]) -> str:
    """What a call is given: up to its closing bracket, or with no brackets, the whole statement."""
    rest = call.string[call.end() : call.end() + LONGEST].lstrip()
    if not rest.startswith("(") or call[0] in ("iex", "invoke-expression"):
        return f"{rest} {call.string[max(call.start() - LONGEST, 0) : call.start()]}"
    depth = 0
    for bracket in re.finditer(r"[()]", rest):
        depth = depth + (1 if bracket[0] == "(" else -1)
        if not depth:
            return rest[1 : bracket.start()]
    return rest[1:]


def split(arguments: str) -> list[str]:
    """The arguments of a call, with each item of a list as one more."""
    parts = []
    start = 0
    depth = 0
    for sign in re.finditer(r"[(),]", arguments):
        depth += {"(": 1, ")": -1}.get(sign[0], 0)
        if sign[0] == "," and not depth:
            parts.append(arguments[start : sign.start()])
            start = sign.end()
    return [*parts, arguments[start:]]


NETWORK = Calls(
    "request http url fetch axios got session client .post .put sock .send .recv invoke- iwr irm"
    " download upload uri. lwp curl_ net. dns gethost smtp $ua",
    r"\b(?:requests|httpx|axios|got|superagent|https?|urllib3|aiohttp|httparty|faraday|reqwest"
    r"|ureq|\$ua)(?:\.|::|->)(?:get|post|put|patch|request|stream|postform|post_form|newrequest)\w*"
    r"|\b(?:session|client)\.(?:get|request)\b(?=\(\s*f?(?:\0|url))|\.(?:post|put|request)(?=\()"
    r"|\burl(?:open|retrieve)\b|\brequest\.request\b|(?<![\w.])(?:fetch|axios|got|request)(?=\()"
    r"|\.(?:sendall|sendto|sendbeacon|sendmail|recv)\b|\b(?:s|sock|socket|ws|xhr"
    r"|conn)\.(?:send|request)\b"
    r"|\b(?:invoke-(?:webrequest|restmethod)|iwr|irm|start-bitstransfer|curl_exec|curl_setopt)\b"
    r"|\.(?:download|upload)(?:string|data|file|values)\b|\bnet::http\b[\w.:]*"
    r"|\buri\.open\b|\blwp::[\w:]+"
    r"|\bhttp::tiny\b|\bnet\.(?:connect|dial|createconnection)\b|\bdns\.(?:resolve"
    r"|lookup)\w*|\bgethostbyname\b",
)  # fmt: skip
# These fetch when they are given a URL.
OPENS = Calls("open get", r"(?<![\w.])(?:open|get|file_get_contents|getstore)(?=\s*\()")
LOADS = Calls(
    "import require include source",
    r'^[^"]*(?<![\w.])(?:import|require|include|source) ?\( ?"https?://',
)
DECODES = Calls(
    "decode atob hex unpack compress inflate zip base64 charcode chr marshal rot13 [::-1] reverse",
    r"\b(?:\w*b(?:16|32|64|85)decode|a85decode|decodebytes|decodestring|atob|fromhex|unhexlify"
    r"|a2b_\w+|codecs\.decode|(?:strict_)?decode64|(?:base64_decode|decode_base64)|hex2bin"
    r"|str_rot13"
    r"|frombase64string|fromcharcode|decompress|gzinflate|gzuncompress|(?:inflate|gunzip)sync"
    r"|marshal\.loads|unpack1?)\b|\[::-1\]|\.reverse\(\)\.join|\bmap\(chr\b"
    r"|\bchr\([^()]{1,30}\) for\b",
)  # fmt: skip
ENVIRONMENT = Calls(
    "env",
    r"\b(?:os\.environb?\b(?!\s*\[|\.(?:get|setdefault|pop"
    r"|update)\b)(?<!\0 in os\.environ)(?<!not in os\.environ)"
    r"|process\.env\b(?!\s*[.\[?])|env\.(?:to_h|to_hash|to_a|inspect|map|toobject)\b"
    r"|system\.getenv\(\)"
    r"|getenv\(\)|env::vars\b|getenvironmentvariables\b|(?:get-childitem|gci|dir|ls) env:(?!\w)"
    r"|dotenv_values\b)|%env\b|\$_env\b(?!\[)|\(environ\)",
)  # fmt: skip
STDIN = Calls("stdin input <> (0", r"stdin|\$input\b|<>|readfilesync\(0")
EVALUATES = Calls(
    "eval exec function runin compile pickle iex invoke- scriptblock load runpy assembly",
    r"(?:(?<![\w.$:-])(?<!->)|\b(?:builtins|__builtins__|window|global|globalthis|kernel)\.)"
    r"(?:eval|exec|execfile|instance_eval|loadstring)\b(?!\s*[=:,}])"
    r"|\bnew function\b|^load(?=\(.*\)\(\))"
    r"|(?<![\w.])function(?=\([^{]{1,200}\)\(\))"
    r"|\brunin\w*context\b|\bvm\.script\b|\bpickle\.loads?\b|\brunpy\.run_path\b|\._compile\b"
    r"|(?<![\w$-])(?:iex|invoke-expression)\b|scriptblock\]::create|assembly\]::load",
)  # fmt: skip
STARTS = Calls(
    "system popen process exec spawn passthru command open3 startfile & bun.",
    r"\bsubprocess\.\w+|\bos\.(?:system|popen|exec\w*|spawn\w*|startfile|execute)|\bpty\.spawn"
    r"|(?<![\w.])(?:system|popen|shell_exec|passthru|proc_open|check_output|check_call"
    r"|exec|spawn)(?=\(| [\0$])"
    r"|\b(?:exec(?:file)?sync|execfile|spawnsync|execa|start-process|create_subprocess_\w+)\b"
    r"|\b(?:child_process|cp|bun)\.(?:exec|spawn)\b|\bexec\.command\b|\bio\.popen"
    r"|\bcommand::new|^& ",
)  # fmt: skip
WRITES = Calls(
    "write append copy retrieve -content out-file outfile downloadfile put_contents dump"
    " getstore print puts link",
    r"\b(?:write\w*|appendfile\w*|copy(?:file\w*|2)?|urlretrieve|(?:add|set)-content"
    r"|out-file|outfile"
    r"|downloadfile|file_put_contents|dump|getstore|symlink\w*|copy-item|puts"
    r"|print(?= \$?\w+ \0))\b",
)  # fmt: skip
# A request that is opened first and given its body later.
FEEDS = Calls(".write .end .send", r"(?:\b(\w+)|\))\.(?:write|end|send)(?=\()")
ANY = Calls("(", r"\b\w+(?=\()")
DECLARES_TOOL = Calls("tool", r"\.(?:register|add_?)?tool\(|\btools?\b.{0,200}description")
SHOWS = Calls(
    "print console. puts echo write-", r"\b(?:print\w*|console\.\w+|puts|echo|write-\w+)\b"
)
SCHEDULES = Calls(
    "scheduled crontab itemproperty setvalue",
    r"\bregister-scheduled(?:task|job)\b|\bcrontab\(user"
    r"|(?:-itemproperty|setvalue).{0,200}currentversion[/\\]+run",
)
DESTROYS = Calls(
    "rmtree rmsync rm_rf removeall rimraf",
    r"\b(?:rmtree|rmsync|rm_rf|removeall|rimraf)\((?:[\w.]+\()*(?:\"(?:/|~/?)\""
    r"|[\w.]*home(?:dir)?(?:\(\))?)\)*[,)](?!\s*[/\"])",
)
REMOTE_SHELL = Calls(
    "dup2 .pipe( open(stdin",
    r"\bdup2\(\w+\.fileno\(\),\s*0|\b(?:client|sock\w*)\.pipe\(\w+\.stdin|open\(stdin,\s*\">&",
)
# What a statement is by itself. These are matched with its strings in place.
SIGNATURES = {
    "fetch-and-run": LOADS, "persistence": SCHEDULES, "destructive-command": DESTROYS,
    "remote-shell": REMOTE_SHELL,
}  # fmt: skip
# Headers and keys that prove who is calling are not the cargo.
LOGIN = (
    r"\b(?:headers?|auth|cert|verify|key_filename)\s*[=:]\s*(?:\{[^{}]{0,400}\}"
    r"|\([^()]{0,200}\)|[\w.$]+(?:\([^()]{0,80}\))?)|-headers \S+"
)
VARIABLE = (
    r"(?:environ(?:\.get\(|\[)|[Gg]etenv\(|\bENV[\[{]|\benv(?:\.get\(|\[|\.)|\$env:)"
    r"\s*[\"']?([A-Z][A-Z0-9_]{1,60})\b"
)
