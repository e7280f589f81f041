"""Writes skills that are hard to serve: awkward_skills.py DIR.

Those in DIR/listed must be in the listing. Those in DIR/omitted must be left to the tools.
"""

import sys
from pathlib import Path

DESCRIPTION = "Stands for an awkward skill. Use when testing a server."


def skill_md(name, extra="", description=DESCRIPTION):
    return f"---\nname: {name}\ndescription: {description}\n{extra}---\nFollow these steps.\n"


ODD_SCALARS = """\
version: 1.10
numbers: [007, -0, +12, 0x1F, 0o17, 1e3, .5, 5., -1.5E-7, 9007199254740993, 18446744073709551615]
strings: [yes, off, 2026-01-01, 1_000, 0b1, -0x1, "1.0", '007', "1e999", inf, nan, 1.2.3]
keywords: [~, null, NULL, True, FALSE]
empty:
"404": a quoted key
padded: "  both ends  "
escapes: "\\t\\u2028\\0\\U0001F600"
nested:
  - deeper: {map: [], list: {}}
metadata:
  version: "1.10"
"""
ODD_FILES = {
    "with space/and more.md": "spaces\n",
    "références/日本語 🦀.md": "non-ASCII\n",
    "100%.txt": "percent\n",
    "a%20b.txt": "looks escaped\n",
    "a b.txt": "is not the one that looks escaped\n",
    "what?#[x]{y}|^`<\">.txt": "delimiters\n",
    "it's+a=b&c;d,(e)@f:g.txt": "sub-delimiters\n",
    "line\nbreak.txt": "control character\n",
    "assets/.hidden": "dot\n",
    "empty": "",
    "bom.txt": "\ufeffmark\r\n",
    "nul.txt": "a\0b",
    "latin1.txt": b"caf\xe9\n",
    "inner/SKILL.md": skill_md("inner"),
}
LISTED = {
    # The conformance suite looks for a subdirectory in the first skill.
    "007": {"SKILL.md": skill_md('"007"'), "sub/file.txt": ""},
    "odd-files": {"SKILL.md": skill_md("odd-files") + "Read `.hidden`.\n", **ODD_FILES},
    "crlf": skill_md("crlf", description="|\n  Two lines,\n  ended the Windows way.").replace("\n", "\r\n"),
    "folded": skill_md("folded", description=f">\n  {DESCRIPTION}"),
    "longest": skill_md("longest", description="🦀" * 1024),
    "odd-scalars": skill_md("odd-scalars", ODD_SCALARS),
    "user-only": skill_md("user-only", "disable-model-invocation: true\n"),
    "wide": {"SKILL.md": skill_md("wide"), **{f"data/{n}.txt": str(n) for n in range(130)}},
}
OMITTED = {
    "bom": "\ufeff" + skill_md("bom"),
    "utf16": skill_md("utf16").encode("utf-16"),
    "titled": "# Title\n" + skill_md("titled"),
    "recovered": skill_md("recovered", description="Has a colon: and no quotes around it."),
    "twice": skill_md("twice", "license: MIT\nlicense: MIT\n"),
    "alias": skill_md("alias", "a: &x 1\nb: *x\n"),
    "padded-fence": skill_md("padded-fence").replace("---", "--- ", 1),
    "line-separator": skill_md("line-separator", description='"Holds a raw \u2028 between two words."'),
    "123": skill_md("123"),
    "café": skill_md("café"),
    "Capital": skill_md("Capital"),
    "nameless": skill_md("nameless").replace("name: nameless\n", ""),
    "numeric-description": skill_md("numeric-description", description="12345"),
    "one-too-long": skill_md("one-too-long", description="|\n  " + "x" * 1024),
    "infinite": skill_md("infinite", "limit: .inf\n"),
    "overflow": skill_md("overflow", "commit: 1234e567\n"),
    "huge-integer": skill_md("huge-integer", "id: 123456789012345678901\n"),
    "numeric-key": skill_md("numeric-key", "404: missing\n"),
    "proto": skill_md("proto", "__proto__: {a: b}\n"),
    "numeric-metadata": skill_md("numeric-metadata", "metadata:\n  version: 1.0\n"),
    "listed-compatibility": skill_md("listed-compatibility", "compatibility: [git]\n"),
    "backslash": {"SKILL.md": skill_md("backslash"), "a\\..\\b.txt": ""},
    "crowded": {"SKILL.md": skill_md("crowded"), **{f"{n}.txt": "" for n in range(512)}},
}

if __name__ == "__main__":
    for group, skills in {"listed": LISTED, "omitted": OMITTED}.items():
        for name, files in skills.items():
            for path, content in (files if isinstance(files, dict) else {"SKILL.md": files}).items():
                file = Path(sys.argv[1], group, name, path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
