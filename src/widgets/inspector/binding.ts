import type { Field } from '../../core/fields.ts';
import type { Editor, Gesture } from '../../edit/editor.ts';
import { element } from '../dom.ts';
import { problemOf } from '../words.ts';

export type AnyField = Field<unknown, never>;
export type Update<T> = (old: T) => unknown;

/** The way to one value, on each of the selected nodes. */
export interface Access<T = unknown> {
  /** That of the node which is shown. */
  read(): T;
  /** Throws if the result is not valid. */
  write(update: Update<T>): void;
}

/** A part of a record, or an item of a list. */
export function partOf<T>(whole: Access, key: string | number): Access<T> {
  type Whole = Record<string | number, T>;
  return {
    read: () => (whole.read() as Whole | null)?.[key] as T,
    write: (update) =>
      whole.write((old) => {
        if (old === null || (Array.isArray(old) && (key as number) >= old.length)) return old;
        return Object.assign(Array.isArray(old) ? [...old] : { ...(old as Whole) }, {
          [key]: update((old as Whole)[key]),
        });
      }),
  };
}

export interface Control {
  readonly root: HTMLElement;
  /** Shows the present value. */
  refresh(): void;
}

let problems = 0;

/** Takes a row's input to the editor, and shows under the row why a value is refused. */
export class Binding<T = unknown> {
  readonly editor: Editor;
  readonly label: string;
  readonly access: Access<T>;
  readonly problem = element('p', { class: 'problem', role: 'alert', id: `problem-${++problems}`, hidden: '' });
  #gesture: Gesture | undefined;
  #faulty: HTMLElement | undefined;

  constructor(editor: Editor, label: string, access: Access<T>) {
    this.editor = editor;
    this.label = label;
    this.access = access;
  }

  get value(): T {
    return this.access.read();
  }

  /** Returns whether it was taken. */
  commit(source: HTMLElement, update: Update<T>, merges = false): boolean {
    this.#gesture = undefined;
    const options = merges ? { merge: this.problem.id } : {};
    return this.#try(source, () =>
      this.editor.edit(`Set ${this.label.toLowerCase()}`, () => this.access.write(update), options),
    );
  }

  /** Shows a value in the world while it is dragged. */
  preview(source: HTMLElement, update: Update<T>): void {
    this.#gesture ??= this.editor.begin(`Set ${this.label.toLowerCase()}`);
    this.#try(source, () => this.#gesture?.update(() => this.access.write(update)));
  }

  /** Ends a drag. */
  settle(source: HTMLElement, keep: boolean): void {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    if (gesture) this.#try(source, () => (keep ? gesture.commit() : gesture.cancel()));
  }

  refuse(source: HTMLElement, error: unknown): void {
    this.forgive();
    this.#faulty = source;
    source.ariaInvalid = 'true';
    source.setAttribute('aria-errormessage', this.problem.id);
    this.problem.textContent = problemOf(error);
    this.problem.hidden = false;
  }

  forgive(): void {
    this.#faulty?.removeAttribute('aria-invalid');
    this.problem.hidden = true;
  }

  #try(source: HTMLElement, run: () => void): boolean {
    try {
      run();
      this.forgive();
      return true;
    } catch (error) {
      this.refuse(source, error);
      return false;
    }
  }
}

/**
 * Has a text field show a value, and commit what is typed on Enter or on leaving. What is refused stays, to be put right,
 * and Escape takes it back. Returns the function that shows the value.
 */
export function bindText<T>(
  input: HTMLInputElement | HTMLTextAreaElement,
  binding: Binding<T>,
  format: (value: T) => string,
  parse: (text: string, old: T) => unknown,
): () => void {
  let isTyping = false;
  let last: string | undefined;
  const refresh = (): void => {
    const text = format(binding.value);
    if (isTyping && input.ariaInvalid === 'true' && text !== last) takeBack();
    last = text;
    if (!isTyping && input.value !== text) input.value = text;
  };
  const takeBack = (): void => {
    isTyping = false;
    binding.forgive();
    input.value = format(binding.value);
  };
  const commit = (): void => {
    if (!isTyping || !input.isConnected) return;
    const text = input.value;
    isTyping = text !== format(binding.value) && !binding.commit(input, (old) => parse(text, old));
    if (!isTyping) takeBack();
  };
  input.addEventListener('input', () => (isTyping = true));
  input.addEventListener('blur', commit);
  (input as HTMLElement).addEventListener('keydown', (event) => {
    if (event.isComposing) return;
    if (event.key === 'Escape') isTyping ? takeBack() : input.blur();
    if (event.key !== 'Enter' || (event.shiftKey && input instanceof HTMLTextAreaElement)) return;
    event.preventDefault();
    commit();
  });
  return refresh;
}
