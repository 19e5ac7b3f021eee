// Drives the sample app through agent-attach mcp with the official client.
// Usage: node drive.js BINARY PORT STATE_DIR
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, port, state] = process.argv.slice(2);
const problems = [];

async function connect(...more) {
  const client = new Client({ name: "test", version: "1" });
  client.onerror = (error) => problems.push(error.message);
  const args = ["mcp", "--port", port, "--timeout", "30s", ...more];
  await client.connect(new StdioClientTransport({ command, args, env: { AGENT_ATTACH_STATE_DIR: state } }));
  return client;
}

const client = await connect();
async function call(name, args, fails = false) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError ?? false, fails, result.content[0].text);
  return result.content;
}
const text = async (...args) => (await call(...args))[0].text;
const refOf = (lines, pattern) => lines.split("\n").find((line) => pattern.test(line)).match(/@e\d+/)[0];

assert.match(client.getInstructions(), /snapshot/);
const { tools } = await client.listTools();
const reading = tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);
assert.deepEqual(reading, ["help", "read", "screenshot", "snapshot"]);

const screen = await text("snapshot", { interactive: true });
const dialog = await text("act", { command: "click", args: [refOf(screen, /"Open Repository\.\.\."/)] });
// Sent together: the click can only work after the fill.
await Promise.all([
  call("act", { command: "fill", args: [refOf(dialog, /textbox/), "/src/owls"] }),
  call("act", { command: "click", args: [refOf(dialog, /button "Open" /)] }),
]);
await call("read", { command: "wait", args: ['heading "owls"'] });
assert.match(await text("act", { command: "click", args: ['button "Delete"'], timeout: "1s" }, true), /matches \d+ elements/);

const [legend, picture] = await call("screenshot", { annotate: true });
assert.match(legend.text, /tab "Commits"/);
assert.equal(picture.mimeType, "image/png");
assert.equal(Buffer.from(picture.data, "base64").toString("latin1", 1, 4), "PNG");

const never = { name: "read", arguments: { command: "wait", args: ["#never"], timeout: "1h" } };
await assert.rejects(client.callTool(never, undefined, { signal: AbortSignal.timeout(500) }));
assert.match(await text("read", { command: "list" }), /shell/);
await client.close();

const onlooker = await connect("--read-only");
assert.deepEqual((await onlooker.listTools()).tools.map((tool) => tool.name), reading);
await assert.rejects(onlooker.callTool({ name: "eval", arguments: { script: "1" } }), /unknown tool/);
await onlooker.close();

// An answer to the call that was cancelled would be among these.
assert.deepEqual(problems, []);
