import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { checkOptions } from '../picking/scope.ts';
import { type ActionType, type Binding, type FullBinding, parseBindings } from './bindings.ts';

export interface ActionOptions {
  /** `button` unless given. */
  type?: ActionType;
  bindings: readonly Binding[];
  /** Its value is how far it went in this frame, so a held key or stick counts for each second. */
  relative?: boolean;
  /** For hints and menus. Its name, with a capital, unless given. */
  label?: string;
}

export interface Action {
  readonly name: string;
  readonly type: ActionType;
  readonly relative: boolean;
  readonly label: string;
  /** The user's own, or else those that it was defined with. */
  readonly bindings: readonly FullBinding[];
}

/** The bindings that the user has changed, by action. It is plain JSON. */
export type SavedBindings = Readonly<Record<string, readonly Binding[]>>;

const MOST_ACTIONS = 1000;
const [types, flag, text] = [field.choice('button', 'axis', 'vector'), field.boolean(), field.string()];

/** The actions as they were defined, with the user's bindings laid over them. */
export class ActionMap {
  readonly all = new Map<string, Action>();
  readonly #defined = new Map<string, Action>();
  /** May name actions that are yet to be defined. */
  #custom = new Map<string, readonly FullBinding[]>();

  get(name: string): Action {
    const action = this.all.get(name);
    if (action) return action;
    throw new CycloramaError('unknown-action', `there is no action "${name}"`, {
      remedy: `Define it first, or use one of ${[...this.all.keys()].join(', ')}.`,
    });
  }

  /** Returns why the user's bindings were dropped, if they do not suit it. */
  define(name: string, options: ActionOptions): unknown {
    const place = `action "${text.parse(name, 'action')}"`;
    checkOptions(place, options, ['type', 'bindings', 'relative', 'label']);
    const type = types.parse(options.type ?? 'button', `${place}.type`);
    this.#defined.set(name, {
      name,
      type,
      relative: flag.parse(options.relative ?? false, `${place}.relative`),
      label: text.parse(options.label ?? name.charAt(0).toUpperCase() + name.slice(1), `${place}.label`),
      bindings: parseBindings(options.bindings, type, `${place}.bindings`),
    });
    let fault: unknown;
    try {
      parseBindings(this.#custom.get(name) ?? [], type, name);
    } catch (error) {
      fault = error;
      this.#custom.delete(name);
    }
    this.#layOver();
    return fault;
  }

  /** Null goes back to those that it was defined with. */
  bind(name: string, bindings: readonly Binding[] | null): void {
    const { type } = this.get(name);
    if (bindings === null) this.#custom.delete(name);
    else this.#custom.set(name, parseBindings(bindings, type, name));
    this.#layOver();
  }

  save(): SavedBindings {
    return Object.fromEntries(this.#custom);
  }

  load(saved: SavedBindings): void {
    if (typeof saved !== 'object' || saved === null || Array.isArray(saved) || Object.keys(saved).length > MOST_ACTIONS)
      throw invalid('bindings', `an object of at most ${MOST_ACTIONS} actions, as \`saveBindings\` returns`, saved);
    this.#custom = new Map(
      Object.entries(saved).map(([name, list]) => [name, parseBindings(list, this.all.get(name)?.type, name)]),
    );
    this.#layOver();
  }

  #layOver(): void {
    for (const [name, action] of this.#defined)
      this.all.set(name, Object.freeze({ ...action, bindings: this.#custom.get(name) ?? action.bindings }));
  }
}
