// The globals that CodinGame gives a JavaScript bot. Node loads this before the bot's own file.
const { readSync, writeSync } = require("node:fs");
const { format } = require("node:util");

const chunk = Buffer.alloc(65536);
let unread = Buffer.alloc(0);

// Once a bot has used `console`, Node may have made its pipes non-blocking.
function retrying(attempt) {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function printer(fd) {
  return (...values) => {
    let rest = Buffer.from(`${format(...values)}\n`);
    while (rest.length) rest = rest.subarray(retrying(() => writeSync(fd, rest)));
  };
}

globalThis.readline = () => {
  while (!unread.includes(10)) {
    const size = retrying(() => readSync(0, chunk));
    if (!size) process.exit(0);
    unread = Buffer.concat([unread, chunk.subarray(0, size)]);
  }
  const end = unread.indexOf(10);
  const line = unread.toString("utf8", 0, end);
  unread = unread.subarray(end + 1);
  return line;
};
globalThis.print = printer(1);
globalThis.printErr = printer(2);
