// For clients that cannot send a key: mcp_hosted_relay.cjs PORT KEY. Prints its own port.
const http = require('node:http');

const [port, key] = process.argv.slice(2);
const relay = http.createServer((request, response) => {
    const {method, url: path} = request;
    const headers = {...request.headers, authorization: `Bearer ${key}`};
    const onward = http.request({host: '127.0.0.1', port, method, path, headers}, answer => {
        response.writeHead(answer.statusCode, answer.headers).flushHeaders();
        answer.on('error', () => response.destroy()).pipe(response);
    });
    onward.on('error', () => response.destroy());
    response.on('close', () => response.writableEnded || onward.destroy());
    request.pipe(onward);
});
relay.listen(0, '127.0.0.1', () => console.log(`${relay.address().port} relays`));
