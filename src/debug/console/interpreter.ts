import { closest } from 'fastest-levenshtein';
import { type DebugCommand, DebugCommands } from '../../core/debugging.ts';
import { CycloramaError } from '../../core/errors.ts';
import { invalid } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import type { Editor } from '../../edit/editor.ts';
import { type EngineTools, engineCommands } from './engine-commands.ts';
import { nodeCommands } from './node-commands.ts';
import { nodeNamed, nodeWords } from './nodes.ts';
import { describe } from './places.ts';
import { quoted, table, wordsOf } from './words.ts';

export interface Completion {
  /** With its last word carried as far as all choices agree. */
  readonly line: string;
  /** Whole lines, one for each word that could be meant, and those words. At most 200. */
  readonly choices: readonly { readonly word: string; readonly line: string }[];
}

const LONGEST_LINE = 10_000;
const MOST_CHOICES = 200;

/** Runs and completes the console's lines. A line is only ever split into words, and never run as code. */
export class Interpreter {
  readonly #editor: Editor;
  readonly #own: DebugCommand[];
  readonly #hidden = new Map<Node, () => void>();

  constructor(editor: Editor, tools: EngineTools) {
    this.#editor = editor;
    const help: DebugCommand = {
      name: 'help',
      usage: '[COMMAND]',
      about: 'Lists the commands, or says what one does.',
      takes: [() => this.#commands.keys()],
      run: ([name]) => this.#help(name),
    };
    this.#own = [help, ...nodeCommands(editor, this.#hidden), ...engineCommands(tools)];
  }

  get #commands(): Map<string, DebugCommand> {
    const all = [...this.#own, ...this.#editor.engine.extensions(DebugCommands)];
    return new Map(all.map((command) => [command.name, command]));
  }

  #command(name: string): DebugCommand {
    const commands = this.#commands;
    const command = commands.get(name);
    if (command) return command;
    const shown = name.slice(0, 60);
    throw new CycloramaError('unknown-command', `there is no command "${shown}"`, {
      remedy: `The nearest is "${closest(shown, [...commands.keys()])}", and "help" lists them all.`,
    });
  }

  #help(name: string | undefined): string {
    const heading = ({ name, usage }: DebugCommand): string => (usage ? `${name} ${usage}` : name);
    if (name !== undefined) return `${heading(this.#command(name))}\n${this.#command(name).about}`;
    const rows = Array.from(this.#commands.values(), (command) => [heading(command), command.about]);
    return `${table(rows)}\n\nNODE is a name, a/path, #id, or . for the selection. Put a name with spaces in "quotes".`;
  }

  async run(line: string): Promise<string> {
    const [name, ...words] = wordsOf(checked(line)).map(({ text }) => text);
    if (name === undefined) return '';
    const command = this.#command(name);
    const needed = command.usage?.split(' ').filter((word) => word && !word.startsWith('[')) ?? [];
    if (words.length < needed.length) {
      throw new CycloramaError('missing-word', `${needed[words.length]} is missing`, {
        remedy: `Write: ${name} ${command.usage}`,
      });
    }
    const result = await command.run(words, (word) => nodeNamed(this.#editor, word));
    return typeof result === 'string' ? result : result === undefined ? '' : describe(result);
  }

  complete(line: string): Completion {
    // The mark joins the last word if that is still open, and otherwise starts one.
    const words = wordsOf(`${checked(line)}\0`);
    const last = words.pop() as (typeof words)[number];
    const [head, typed] = [line.slice(0, last.at), last.text.slice(0, -1)];
    if (!/^$|\s$/.test(head)) return { line, choices: [] };
    const [lower, found] = [typed.toLowerCase(), new Set<string>()];
    const before = words.map(({ text }) => text);
    let shared = '';
    for (const word of this.#offered(before, typed)) {
      if (word.slice(0, typed.length).toLowerCase() !== lower) continue;
      shared = found.size > 0 ? sharedStart(shared, word) : word;
      if (found.size < MOST_CHOICES) found.add(word);
      else if (shared.length <= typed.length) break;
    }
    const choices = Array.from(found, (word) => ({
      word,
      line: head + quoted(word) + (word.endsWith('.') ? '' : ' '),
    }));
    if (choices.length < 2) return { line: choices[0]?.line ?? line, choices };
    return { line: shared.length > typed.length ? head + quoted(shared).replace(/(?<=^".*)"$/s, '') : line, choices };
  }

  #offered([name, ...before]: readonly string[], typed: string): Iterable<string> {
    if (name === undefined) return this.#commands.keys();
    const taken = this.#commands.get(name)?.takes?.[before.length] ?? [];
    if (taken === 'node') return nodeWords(this.#editor.world, typed);
    try {
      return typeof taken === 'function' ? taken(before, typed) : taken;
    } catch (error) {
      // An earlier word is wrong, which running the line will say.
      if (error instanceof CycloramaError) return [];
      throw error;
    }
  }

  dispose(): void {
    for (const restore of this.#hidden.values()) restore();
  }
}

function checked(line: string): string {
  if (typeof line === 'string' && line.length <= LONGEST_LINE) return line;
  throw invalid('command', `a line of at most ${LONGEST_LINE} characters`, line);
}

function sharedStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}
