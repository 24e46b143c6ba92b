// Usage: node pg_listen.js URI COUNT CHANNEL... Prints that many notifications as JSON lines.
import { writeFileSync } from 'node:fs';
import pg from 'pg';

const [uri, count, ...channels] = process.argv.slice(2);
const client = new pg.Client(uri);
let left = Number(count);
let lines = '';

function flush() {
  writeFileSync(1, lines);
  lines = '';
  if (left === 0) process.exit(0);
}

client.on('notification', ({ channel, processId, payload }) => {
  // One write for each read from the socket.
  if (lines === '') process.nextTick(flush);
  lines += JSON.stringify({ kind: 'notify', channel, pid: processId, payload }) + '\n';
  left -= 1;
});
await client.connect();
await client.query(channels.map((channel) => `LISTEN ${client.escapeIdentifier(channel)}`).join(';'));
console.error('ready');
