// Drives `levi mcp` with an official SDK client: mcp_driver.cjs CLIENT [--live] TOOLBANK...
// With a URL in place of the toolbanks, it drives `levi serve`, with the key in KEY.
// CLIENT is "v1", or "legacy" or "modern" for the second version of the SDK.
const assert = require('node:assert/strict');

const [kind, ...words] = process.argv.slice(2);
const sdk = kind === 'v1' ? 'sdk/client' : 'client';
const {Client} = require(`@modelcontextprotocol/${sdk}${kind === 'v1' ? '/index.js' : ''}`);
const {StdioClientTransport} = require(`@modelcontextprotocol/${sdk}/stdio${kind === 'v1' ? '.js' : ''}`);
const {StreamableHTTPClientTransport} =
    require(`@modelcontextprotocol/${sdk}${kind === 'v1' ? '/streamableHttp.js' : ''}`);

// The client's own handling of a change to a list: it subscribes, and then lists again.
const waiting = {};
const changed = list => new Promise(resolve => (waiting[list] = resolve));
const follow = list => ({debounceMs: 0, onChanged: (error, entries) => waiting[list]?.(entries)});
const names = entries => entries.map(entry => entry.name);

const client = new Client({name: `sdk-${kind}`, version: '1'}, {
    listChanged: {tools: follow('tools'), prompts: follow('prompts')},
    ...(kind === 'modern' && {versionNegotiation: {mode: 'auto'}}),
});
const call = (name, args = {}, options = {}) =>
    client.callTool({name, arguments: args}, ...(kind === 'v1' ? [undefined] : []), options);

async function everyPrompt() {
    const prompts = [];
    let cursor;
    do {
        const page = await client.listPrompts(cursor ? {cursor} : undefined);
        prompts.push(...page.prompts);
        cursor = page.nextCursor;
    } while (cursor);
    return names(prompts);
}

async function alone() {
    assert.deepEqual(names((await client.listTools()).tools), ['time_now', 'time_wait']);
    assert.ok((await call('time_now')).structuredContent.utc);
    const malformed = await call('time_wait', {seconds: 'soon'});
    assert.ok(malformed.isError);
    assert.match(malformed.content[0].text, /^Not done: fix the arguments/);
    await assert.rejects(call('nothing'), {code: -32602});
    await assert.rejects(call('time_wait', {seconds: 300}, {signal: AbortSignal.timeout(100)}));

    assert.equal((await everyPrompt()).filter(name => /^p\d+$/.test(name)).length, 300);
    const {messages} = await client.getPrompt({name: 'guide'});
    assert.match(messages[0].content.text, /\w/);
    const {resources} = await client.listResources();
    const {contents} = await client.readResource({uri: resources[0].uri});
    assert.ok(contents[0].text.startsWith(`# Rules: ${resources[0].name}\n`));
    assert.equal((await client.listResourceTemplates()).resourceTemplates.length, 1);
    await assert.rejects(client.readResource({uri: 'levi://maps/none'}));

    const next = changed('prompts');
    console.log('import a persona');
    assert.ok(names(await next).includes('a-newcomer'));
}

async function live() {
    assert.match(client.getInstructions(), /deck of personas/);
    assert.ok(names((await client.listTools()).tools).includes('save_persona'));
    await call('get_persona');
    await call('set_persona_field', {field: 'prompt', value: 'Answer in limericks.'});
    const saved = await call('save_persona', {}, {onprogress: ({message}) => console.log(message)});
    assert.equal(saved.structuredContent.revision, 2);

    const next = changed('tools');
    console.log('open the map editor');
    const now = names(await next);
    assert.ok(now.includes('list_rules') && !now.includes('save_persona'));
    assert.match((await call('list_rules')).structuredContent.briefing, /reasoning map/);
}

(async () => {
    const requestInit = {headers: {Authorization: `Bearer ${process.env.KEY}`}};
    await client.connect(
        words[0].startsWith('http:')
            ? new StreamableHTTPClientTransport(new URL(words[0]), {requestInit})
            : new StdioClientTransport({command: 'levi', args: ['mcp', ...words], env: process.env}));
    if (kind !== 'v1')
        assert.equal(client.getProtocolEra(), kind);
    await (words.includes('--live') ? live() : alone());
    await client.close();
})();
