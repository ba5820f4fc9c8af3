// The client that MCP's conformance suite runs: it only tells the real levi what to call.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context } = process.env;

function levi(words, { input, status = 0 } = {}) {
  const run = spawnSync('levi', words, { input, encoding: 'utf8' });
  console.error(run.stdout, run.stderr);
  if (run.status !== status) throw new Error(`levi ${words.join(' ')} gave ${run.status}`);
  return run.stdout;
}

const call = (tool, values = {}, options = {}) =>
  levi(['call', `suite.${tool}`, JSON.stringify(values)], options);

// As a model would be offered them.
function offered() {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list', params: { _meta } })}\n`;
  return JSON.parse(levi(['mcp', 'all'], { input })).result.tools;
}

writeFileSync('suite.yaml', `
{type: service, name: suite, url: '${process.argv.at(-1)}', routine: ['*']}
---
{type: toolbank, name: all, tools: ['suite.*']}
`);
levi(['import', '--trust', '--replace', 'suite.yaml']);

const callAll = () => offered().forEach(({ name }) => levi(['call', name, '{}']));
const scenarios = {
  initialize: offered,
  'request-metadata': offered,
  'json-schema-ref-no-deref': offered,
  'sse-retry': () => call('test_reconnection'),
  tools_call: () => call('add_numbers', { a: 2, b: 3 }),
  'sep-2322-client-request-state': callAll,
  'http-standard-headers': callAll,
  'http-custom-headers'() {
    // The gate refuses a null where the schema wants a boolean, so that argument is left out.
    for (const { name, arguments: values } of JSON.parse(context).toolCalls)
      call(name, Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null)));
  },
  'http-invalid-tool-headers'() {
    if (offered().length !== 1) throw new Error('an invalid tool is on offer');
    call('valid_tool', { region: 'north' });
    call('invalid_empty_header', { value: 'x' }, { status: 1 });
  },
  'json-schema-2020-12-preservation'() {
    const { inputSchema } = offered().find(({ name }) => name.endsWith('2020_12_tool'));
    call('json_schema_echo', { schema: inputSchema });
  },
};
scenarios[scenario]();
