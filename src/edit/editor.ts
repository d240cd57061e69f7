import type { CoreEngine } from '../core/engine.ts';
import { replay, type Undo } from '../core/history.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { ModelInstance } from '../files/model.ts';
import { Net } from '../net/service.ts';
import type { Checkpoint } from '../replay/checkpoint.ts';
import { PrefabInstance } from '../saving/components.ts';
import { RoomSteps } from './room-steps.ts';
import { LocalRun, type Run, roomRun } from './run.ts';
import { starts } from './starts.ts';
import { LocalSteps, type Step, type StepKeeper } from './steps.ts';

export interface EditOptions {
  /** Edits with the same key, within a second of each other, are one step: presses of an arrow key, say. */
  merge?: string;
}

/** An edit that is under way, such as a drag. Nothing is in the undo list, or sent, until `commit`. */
export interface Gesture {
  /** Shows `change` in place of the last. It starts from the world as it was before the gesture. */
  update(change: () => void): void;
  commit(): void;
  cancel(): void;
}

export type EditorEvent =
  | { type: 'selection' | 'run' }
  | { type: 'edit' | 'undo' | 'redo'; label: string }
  /** A room has turned an edit down, or could not undo one. */
  | { type: 'refused'; error: unknown };

const MERGE_MILLISECONDS = 1000;

/** A selection, an undo list and a run, for one engine. In a room its edits go to the server, and so to everyone. */
export class Editor<Engine extends CoreEngine = CoreEngine> {
  readonly engine: Engine;
  readonly world: World;
  readonly run: Run;
  readonly #keeper: StepKeeper;
  readonly #listeners = new Set<(event: EditorEvent) => void>();
  #done: Step[] = [];
  #undone: Step[] = [];
  #selection: readonly Node[] = [];
  #merging: { key: string; until: number; step: Step } | undefined;
  #gesture: Gesture | undefined;

  /** `start` is what `run.reset` goes back to, for a world that is running already. */
  constructor(engine: Engine, { start }: { start?: Checkpoint } = {}) {
    this.engine = engine;
    this.world = engine.world;
    const net = engine.extensions(Net).at(-1);
    if (net?.side === 'client') {
      this.#keeper = new RoomSteps(net, (step, error) => this.#forget(step, error));
      this.run = roomRun(engine, net, (error) => this.#tell({ type: 'refused', error }));
    } else {
      const steps = new LocalSteps(engine.world);
      this.#keeper = steps;
      this.run = new LocalRun(engine, steps, () => this.#tell({ type: 'run' }), start);
    }
  }

  /** The last is the one that an inspector shows. The same array is returned until it changes. */
  get selection(): readonly Node[] {
    if (!this.#selection.every(({ alive }) => alive)) return this.#selection.filter(({ alive }) => alive);
    return this.#selection;
  }

  select(nodes: readonly Node[]): void {
    for (const node of nodes) if (node.alive) this.world.checkOwn(node, 'selection');
    this.#selection = [...new Set(nodes)];
    this.#merging = undefined;
    this.#tell({ type: 'selection' });
  }

  /** What `undo` would take back, if anything. */
  get undoLabel(): string | undefined {
    return this.#done.at(-1)?.label;
  }

  get redoLabel(): string | undefined {
    return this.#undone.at(-1)?.label;
  }

  /** Stands for the edits that are in force: two marks are the same value only if those are the same. */
  mark(): unknown {
    this.#merging = undefined;
    return this.#done.at(-1) ?? this;
  }

  /** The mark of a world with no edits. */
  get firstMark(): unknown {
    return this;
  }

  isAt(mark: unknown): boolean {
    return mark === (this.#done.at(-1) ?? this);
  }

  /** Makes the writes of `change` one step, and returns its result. If it throws, nothing has changed. */
  edit<T>(label: string, change: () => T, { merge }: EditOptions = {}): T {
    this.#gesture?.cancel();
    const now = Date.now();
    const last = this.#merging;
    const grown = last && last.key === merge && now < last.until ? last.step : undefined;
    const step = grown ?? this.#newStep(label);
    let result!: T;
    try {
      this.#keeper.apply(step, () => (result = change()));
    } catch (error) {
      if (!grown) this.#selection = step.selectedBefore;
      throw error;
    }
    this.#merging = merge === undefined ? undefined : { key: merge, until: now + MERGE_MILLISECONDS, step };
    this.#add(step);
    return result;
  }

  /** Makes one step of a root that `engine.load` has just given. `arrange` may move it. Returns the node that stays. */
  adopt(label: string, root: Node, arrange: (root: Node) => void = () => {}): Node {
    this.#gesture?.cancel();
    const keeper = this.#keeper;
    if (keeper instanceof LocalSteps) {
      const step = this.#newStep(label);
      keeper.take(step, [() => root.alive && root.destroy()]);
      this.#merging = { key: root.id, until: Infinity, step };
      return this.edit(label, () => this.#arranged(root, arrange), { merge: root.id });
    }
    try {
      // The room gets the parts as plain nodes, as it gives them.
      root.traverse((node) => node.remove(ModelInstance).remove(PrefabInstance));
      return this.edit(label, () => this.#arranged(root.clone(), arrange));
    } finally {
      root.destroy();
    }
  }

  #arranged(root: Node, arrange: (root: Node) => void): Node {
    arrange(root);
    this.#selection = [root];
    this.#tell({ type: 'selection' });
    return root;
  }

  /** Starts a gesture, and cancels any other. */
  begin(label: string): Gesture {
    this.#gesture?.cancel();
    const { history } = this.world.store;
    let shown: { change: () => void; log: Undo[] } | undefined;
    const takeBack = (): (() => void) | undefined => {
      const last = shown;
      shown = undefined;
      if (last) replay(last.log);
      return last?.change;
    };
    const end = (): (() => void) | undefined => {
      if (this.#gesture === gesture) this.#gesture = undefined;
      return takeBack();
    };
    const gesture: Gesture = {
      update: (change) => {
        if (this.#gesture !== gesture) return;
        takeBack();
        shown = { change, log: history.record(change) };
      },
      commit: () => {
        const change = end();
        if (change) this.edit(label, change);
      },
      cancel: () => void end(),
    };
    this.#gesture = gesture;
    return gesture;
  }

  undo(): void {
    this.#flip('undo', this.#done, this.#undone);
  }

  redo(): void {
    this.#flip('redo', this.#undone, this.#done);
  }

  /** Returns a function that ends the listening. */
  listen(listener: (event: EditorEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Leaves the world as it is, and forgets the way back. */
  dispose(): void {
    this.#gesture?.cancel();
    this.#listeners.clear();
    [this.#done, this.#undone] = [[], []];
  }

  #newStep(label: string): Step {
    return { label, selectedBefore: this.#selection, selectedAfter: [] };
  }

  #add(step: Step): void {
    step.selectedAfter = this.#selection;
    if (this.#done.at(-1) !== step) this.#done.push(step);
    this.#undone = [];
    this.#tell({ type: 'edit', label: step.label });
  }

  #flip(type: 'undo' | 'redo', from: Step[], to: Step[]): void {
    this.#gesture?.cancel();
    const step = from.pop();
    if (!step) return;
    this.#keeper.flip(step);
    to.push(step);
    this.select(type === 'undo' ? step.selectedBefore : step.selectedAfter);
    this.#tell({ type, label: step.label });
  }

  #forget(step: Step, error: unknown): void {
    const others = (steps: Step[]): Step[] => steps.filter((other) => other !== step);
    [this.#done, this.#undone, this.#merging] = [others(this.#done), others(this.#undone), undefined];
    this.#tell({ type: 'refused', error });
  }

  #tell(event: EditorEvent): void {
    for (const listener of [...this.#listeners]) listener(event);
  }
}

const shared = new WeakMap<CoreEngine, Editor>();

/** @internal The one that the workbench and the debugger share, so that an edit in either is undone, kept and saved by both. */
export function editorOf<Engine extends CoreEngine>(engine: Engine): Editor<Engine> {
  if (!shared.has(engine)) shared.set(engine, new Editor(engine, { start: starts.get(engine) }));
  return shared.get(engine) as Editor<Engine>;
}
