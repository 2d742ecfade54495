// Makes what was dropped or chosen into a hand-in's form. It leaves out what `bomber submit` does.
import { bytes, count } from "./words.js";

const PART_BYTES = 200; // more than the form adds to each file, besides its path

const promised = (call) => new Promise(call);
const isLitter = (path, { litter }) => new RegExp(`(^|/)(${litter})(/|$)`, "i").test(path);

async function filesUnder(entry, own) {
  if (isLitter(entry.name, own)) return [];
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [[path, await promised((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const some = await promised((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map((each) => filesUnder(each, own)))));
  }
}

/** Like the next, it gives a function that takes `own` and finds pairs of a path and a file. */
export function chosen(files) {
  const pairs = [...files].map((file) => [file.webkitRelativePath || file.name, file]);
  return () => pairs;
}

export function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.length) return chosen(files);
  return async (own) => (await Promise.all(entries.map((each) => filesUnder(each, own)))).flat();
}

function madeFolders(paths, own) {
  const first = `${paths[0].split("/")[0]}/`;
  const root = paths.every((path) => path.startsWith(first)) ? first : "";
  return Object.entries(own.made_folders)
    .filter(([, signs]) => signs.some((sign) => paths.includes(root + sign)))
    .map(([name]) => `${root}${name}/`)
    .filter((folder) => paths.some((path) => path.startsWith(folder)));
}

/** The form, and the folders that it leaves out. It throws if the server would refuse it. */
export function formOf(all, own) {
  const { most_bytes: mostBytes, most_files: mostFiles } = own;
  const plain = all.filter(([path]) => !isLitter(path, own));
  if (!plain.length) throw new Error("It holds no file.");
  const leftOut = madeFolders(
    plain.map(([path]) => path),
    own,
  );
  const kept = plain.filter(([path]) => !leftOut.some((folder) => path.startsWith(folder)));
  const size = kept.reduce((sum, [path, file]) => sum + file.size + path.length + PART_BYTES, 0);
  if (kept.length > mostFiles) {
    throw new Error(`It has ${count(kept.length)} files, and the limit is ${count(mostFiles)}.`);
  }
  if (size > mostBytes) {
    throw new Error(`It has ${bytes(size)}, which is over the limit of ${bytes(mostBytes)}.`);
  }
  const [form, isOneFile] = [new FormData(), kept.length === 1 && !kept[0][0].includes("/")];
  for (const [path, file] of kept) form.append(isOneFile ? "file" : "files", file, path);
  return [form, leftOut];
}
