// Makes what was dropped or chosen into a hand-in's form. It leaves out what `bomber submit` does.
import { bytes, count } from "./words.js";

const LITTER = /^(__macosx|\.ds_store|thumbs\.db|desktop\.ini|__pycache__|\.git|\.venv|\._.*)$/i;
// Folders that the site makes anew, each with the files that show it to be one.
const MADE = new Map([
  ["node_modules", ["package.json"]],
  ["target", ["Cargo.toml", "pom.xml"]],
  ["venv", ["venv/pyvenv.cfg"]],
]);
const PART_BYTES = 200; // more than the form adds to each file, besides its path

const promised = (call) => new Promise(call);
const isLitter = (path) => path.split("/").some((name) => LITTER.test(name));

async function filesUnder(entry) {
  if (LITTER.test(entry.name)) return [];
  const path = entry.fullPath.slice(1);
  if (entry.isFile) return [[path, await promised((...ends) => entry.file(...ends))]];
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const some = await promised((...ends) => reader.readEntries(...ends));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}

/** Pairs of a path and a file, like the next. */
export const chosen = (files) =>
  [...files].map((file) => [file.webkitRelativePath || file.name, file]);

export async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  return entries.length ? (await Promise.all(entries.map(filesUnder))).flat() : chosen(files);
}

function madeFolders(paths) {
  const first = `${paths[0].split("/")[0]}/`;
  const root = paths.every((path) => path.startsWith(first)) ? first : "";
  return [...MADE]
    .filter(([, signs]) => signs.some((sign) => paths.includes(root + sign)))
    .map(([name]) => `${root}${name}/`)
    .filter((folder) => paths.some((path) => path.startsWith(folder)));
}

/** The form, and the folders that it leaves out. It throws if the server would refuse it. */
export function formOf(all, { most_bytes: mostBytes, most_files: mostFiles }) {
  const plain = all.filter(([path]) => !isLitter(path));
  if (!plain.length) throw new Error("It holds no file.");
  const leftOut = madeFolders(plain.map(([path]) => path));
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
