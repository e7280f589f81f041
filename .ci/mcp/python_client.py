"""Compares what the official Python client gets with the disk: python_client.py URL LOG DIR...

LOG is the server's stderr, and each DIR is a folder of skills that it serves.
"""

import asyncio
import sys
from pathlib import Path
from urllib.parse import unquote

from mcp import Client
from mcp.extensions.skills._frontmatter import parse_frontmatter
from mcp.extensions.skills.client import SkillsClientExtension


def require(condition, message):
    if not condition:
        raise AssertionError(message)


def expected_skills(dirs):
    """The folders of the skills that should be listed, and of those that should not, by name."""
    listed, omitted = {}, {}
    folders = {file.parent for dir in dirs for file in Path(dir).rglob("SKILL.md")}
    for folder in (folder for folder in folders if folders.isdisjoint(folder.parents)):
        if folder.parent.name == "omitted":
            omitted[folder.name] = folder
            continue
        fields = parse_frontmatter((folder / "SKILL.md").read_bytes())
        has_string_metadata = all(isinstance(value, str) for value in fields.get("metadata", {}).values())
        (listed if has_string_metadata else omitted)[fields["name"]] = folder
    return listed, omitted


async def walk(skills, uri):
    for child in (await skills.read_directory(uri)).resources:
        if child.mime_type == "inode/directory":
            async for file in walk(skills, child.uri):
                yield file
        else:
            yield child.uri


async def verify_files(skills, skill, folder):
    root = skill.uri.removesuffix("/SKILL.md")
    uris = {unquote(file.uri.removeprefix(root + "/")): file.uri for file in skill.resources}
    on_disk = {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}
    require(uris.keys() == on_disk, f"{root}: entry and disk differ in {uris.keys() ^ on_disk}")
    walked = [uri async for uri in walk(skills, root)]
    require(sorted(walked) == sorted(uris.values()), f"{root}: its directories hold {walked}")
    require((await skills.get_skill(skill.uri)).skill == skill, f"{root}: skills/get differs")
    for path in uris:
        # This checks the size, the digest and, for SKILL.md, the frontmatter.
        file = await skills.read_file(skill, path)
        require(file.content == (folder / path).read_bytes(), f"{file.uri} differs from the disk")
    return len(uris)


async def main(url, log, *dirs):
    listed, omitted = expected_skills(dirs)
    require(listed, f"no skills in {dirs}")
    async with Client(url, extensions=[SkillsClientExtension()], read_timeout_seconds=120) as client:
        skills = client.extension(SkillsClientExtension)
        entries = {skill.name: skill for skill in (await skills.list_skills()).skills}
        require(entries.keys() == listed.keys(), f"listed or left out wrongly: {entries.keys() ^ listed.keys()}")
        files = sum([await verify_files(skills, entries[name], listed[name]) for name in sorted(listed)])

        diagnostics = Path(log).read_text("utf-8")
        for name in omitted:
            require(f'the skill "{name}" is served only' in diagnostics, f"no diagnostic for {name}")
            result = await client.call_tool("load_skill", {"name": name})
            require(not result.is_error and name in result.content[0].text, f"cannot load {name}: {result}")
    print(f"Python client: {len(listed)} skills and {files} files verified; {len(omitted)} more through the tools")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
