// The grammar, run by VS Code's own tokenizer.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(read("../syntaxes/antics.tmLanguage.json")),
}).loadGrammar("source.antics");

/** For each line: its tokens with their innermost scopes, and whether anything is left open. */
function tokenize(text) {
  let stack = textmate.INITIAL;
  return text.split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    const all = tokens.map((it) => ({ text: line.slice(it.startIndex, it.endIndex), scope: it.scopes.at(-1) }));
    return { line, tokens: all.filter((it) => it.text.trim()), isOpen: stack.depth > 1 };
  });
}

test("a word is coloured by where it stands", () => {
  for (const [line, word, scope] of [
    ["  parallel state 追う {", "追う", "entity.name.type"],
    ["var state = 2s # note", "state", "variable"],
    ["var state = 2s # note", "2s", "constant.numeric"],
    ["var state = 2s # note", "# note", "comment"],
    ["state A { after 3 ticks -> push B }", "after", "keyword"],
    ["state A { after 3 ticks -> push B }", "3 ticks", "constant.numeric"],
    ["state A { after 3 ticks -> push B }", "push", "keyword"],
    ["on noise(at) -> Search(at)", "at", "variable"],
    ["spawn Ant at home", "at", "keyword"],
    ["run = 1", "run", "variable"],
    ['tile wall "#" solid', "#", "string"],
    ['tile wall "#" solid', "solid", "storage.modifier"],
    ['print("😀 {if a { 1 } else { hp }} left \\{")', "hp", "variable"],
    ['print("😀 {if a { 1 } else { hp }} left \\{")', " left ", "string"],
    ['print("😀 {if a { 1 } else { hp }} left \\{")', "\\{", "constant.character"],
    ["on `door # open` {}", "`door # open`", "variable"],
    ["for i in 1..3 {}", "..", "keyword.operator"],
  ]) {
    const found = tokenize(line)[0].tokens.find((it) => it.text === word);
    assert.ok(found?.scope.startsWith(scope), `${word} in ${line} is ${found?.scope}`);
  }
});

test("text that is never closed ends with its line", () => {
  assert.ok(tokenize('print("a {b\nprint("c').every((it) => !it.isOpen));
});

const gallery = readdirSync(new URL("../../../examples", import.meta.url)).filter((name) => name.endsWith(".antics"));
assert.ok(gallery.length > 10);
for (const name of gallery) {
  test(`all of ${name} is coloured`, () => {
    const lines = tokenize(read(`../../../examples/${name}`));
    assert.ok(!lines.at(-1).isOpen);
    for (const { line, tokens, isOpen } of lines) {
      assert.ok(!isOpen || tokens.every((it, at) => at < tokens.length - 1 || it.scope.includes("triple")), line);
      for (const { text, scope } of tokens) {
        assert.ok(scope === "source.antics" ? /^[\s{}()[\],;:.]+$/.test(text) : !scope.startsWith("invalid"), line);
      }
      if (/^\s*(machine|state|when|after|every|on|var|let|fn|param|test|expect|wait|look) [^=+-]/.test(line)) {
        assert.match(tokens[0].scope, /^(keyword|storage)/, line);
      }
    }
  });
}
