// Lists and verifies every skill with the official TypeScript client: typescript-client.mjs URL.
// It is the strictest reader of a listing, and throws if one entry is invalid.

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";

const client = new Client({ name: "mcp-checks", version: "1.0.0" });
await client.connect(new StreamableHTTPClientTransport(new URL(process.argv[2])));
const reader = new SkillsClient(client);

const { skills } = await reader.list();
assert(skills.length > 0, "no skills are listed");
let files = 0;
for (const skill of skills) {
  for (const { uri } of skill.resources) {
    assert((await reader.read(skill, uri)).verified, `${uri} was not verified`);
    files += 1;
  }
}
await client.close();
console.log(`TypeScript client: ${skills.length} skills and ${files} files verified`);
