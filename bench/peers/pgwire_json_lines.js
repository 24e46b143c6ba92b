// Usage: node pgwire_json_lines.js URI SLOT PUBLICATION END_LSN. Prints a slot's changes as JSON lines.
import { writeFileSync } from 'node:fs';
// @ts-expect-error: pgwire has no type declarations.
import { pgconnect } from 'pgwire';

/** @typedef {{tag: string, lsn: string, relation?: {schema: string, name: string}, afterRaw?: object,
 *             beforeRaw?: object}} Message */

const [uri, slot, publication, endLsn] = process.argv.slice(2);
// pgwire pads its LSNs so that they compare as text.
const end = endLsn.split('/').map((half) => half.padStart(8, '0')).join('/');

/** @param {Message} message @returns {string} */
function toLine({ tag, lsn, relation, afterRaw, beforeRaw }) {
  const event = { kind: tag, lsn, schema: relation?.schema, table: relation?.name };
  return JSON.stringify(Object.assign(event, { before: beforeRaw ?? undefined, after: afterRaw })) + '\n';
}

const client = await pgconnect(uri, { replication: 'database' });
const stream = client.logicalReplication({ slot, options: { proto_version: 1, publication_names: publication } });
for await (const { lastLsn, messages } of stream.pgoutputDecode()) {
  writeFileSync(1, messages.map(toLine).join(''));
  if (lastLsn >= end) process.exit(0);
}
