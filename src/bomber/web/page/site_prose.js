// A small part of Markdown: headings, paragraphs, lists, bold and code. The rest stays as text.
import { html } from "./dom.js";

const FENCE = /^\s*(```|~~~)/;
const HEADING = /^#{1,6}\s+/;
const ITEM = /^\s{0,3}(?:[-*+]|(\d+)[.)])\s+/;
const VERBATIM = /^( {4}|\t|\|)/; // indented code, and tables

function inline(text) {
  return text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, at) => {
    if (at % 2 === 0) return part;
    return part[0] === "`" ? html("code", {}, part.slice(1, -1)) : html("b", {}, part.slice(2, -2));
  });
}

const codeBlock = (text) => html("pre.code.scroll", { tabindex: 0 }, text);

export function prose(text) {
  const [lines, blocks] = [text.split(/\r?\n/), []];
  let at = 0;
  const takeWhile = (goesOn) => {
    const from = at;
    while (at < lines.length && goesOn(lines[at])) at++;
    return lines.slice(from, at);
  };
  const runsOn = (line) => line.trim() && ![FENCE, HEADING, ITEM, /^\|/].some((s) => s.test(line));
  const paragraph = (first) => inline([first, ...takeWhile(runsOn)].join(" "));

  while (at < lines.length) {
    const line = lines[at++];
    const item = line.match(ITEM);
    if (FENCE.test(line)) {
      blocks.push(codeBlock(takeWhile((each) => !FENCE.test(each)).join("\n")));
      at++;
    } else if (HEADING.test(line)) {
      blocks.push(html("h3", {}, inline(line.replace(HEADING, ""))));
    } else if (item) {
      const tag = item[1] ? "ol" : "ul";
      if (blocks.at(-1)?.localName !== tag) blocks.push(html(tag));
      blocks.at(-1).append(html("li", { value: item[1] }, paragraph(line.replace(ITEM, ""))));
    } else if (line.trim() && VERBATIM.test(line)) {
      blocks.push(codeBlock([line, ...takeWhile((each) => VERBATIM.test(each))].join("\n")));
    } else if (line.trim()) {
      blocks.push(html("p", {}, paragraph(line)));
    }
  }
  return html(".prose", {}, blocks);
}
