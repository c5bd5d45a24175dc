// An MCP server with as many tools as its argument says. Each gives `bytes` of text, and then "end".
import readline from 'node:readline';

const tools = Array.from({ length: Number(process.argv[2]) }, (_, i) => ({
  name: `tool_${i}_fill`,
  description: `Gives text of the size asked for. This is number ${i} of its kind.`,
  inputSchema: { type: 'object', properties: { bytes: { type: 'integer' } }, required: ['bytes'] },
}));

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'many-tools', version: '1' },
  }),
  'tools/list': () => ({ tools }),
  'tools/call': ({ arguments: { bytes } }) => ({
    content: [{ type: 'text', text: `${'x'.repeat(99)}\n`.repeat(bytes / 100) + 'end' }],
  }),
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
