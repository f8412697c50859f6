// A starter for a reader in JavaScript. Put your library in the place of `read`, and run:
//   worldcodec conform -- node adapter.js
const readline = require("node:readline");

class BadFile extends Error {}

/** Stands for your library: the heights of a WDL's tiles. @param {Buffer} file */
function read(file) {
  const table = file.indexOf("FOAM") + 8;
  if (table < 8 || table + 4 * 4096 > file.length) throw new BadFile("no table of tiles");
  const tiles = new Map();
  for (let slot = 0; slot < 4096; slot++) {
    const start = file.readUInt32LE(table + 4 * slot) + 8;
    if (start === 8) continue;
    if (start + 2 * 545 > file.length) throw new BadFile("a tile is cut short");
    tiles.set(slot, Int16Array.from({ length: 545 }, (_, at) => file.readInt16LE(start + 2 * at)));
  }
  return { tiles };
}

/** @param {{op: string, data: string}} request */
function answer(request) {
  if (request.op === "hello") return { name: "mylib", formats: ["wdl"], ops: ["dump"] };
  try {
    return { json: read(Buffer.from(request.data, "base64")) };
  } catch (error) {
    // BadFile stands for however your library refuses a file. Anything else is a crash.
    return error instanceof BadFile ? { rejected: error.message } : { error: error.stack };
  }
}

/** What JSON.stringify would lose. @param {string} _key @param {unknown} value */
function plain(_key, value) {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set || ArrayBuffer.isView(value)) return Array.from(value);
  return typeof value === "bigint" ? Number(value) : value;
}

console.log = console.error; // Standard output is for replies alone.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  process.stdout.write(JSON.stringify(answer(JSON.parse(line)), plain) + "\n");
});
