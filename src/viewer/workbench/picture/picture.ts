import { Vector2, Vector3 } from 'three';
import type { Editor } from '../../../edit/editor.ts';
import { isAuthored } from '../../../edit/nodes.ts';
import type { Engine, Node } from '../../../index.ts';
import { Measurement } from '../../../present/components.ts';
import { attempt } from '../../../widgets/actions.ts';
import { element } from '../../../widgets/dom.ts';
import { setText } from '../../../widgets/words.ts';
import { bindClicks } from '../../controls/clicks.ts';
import type { Session } from '../../session.ts';
import { Badges } from './badges.ts';
import { chosenBy } from './choosing.ts';
import { Gizmo } from './gizmo.ts';
import { Grid, roundLength } from './grid.ts';
import type { GizmoMode } from './grips.ts';
import { Highlight } from './highlight.ts';
import { authoredOver, drawnBoxAround, Lens } from './lens.ts';
import { Marking, type MarkingTool, PROMPTS } from './marking.ts';
import { shape } from './svg.ts';

export type PictureTool = GizmoMode | MarkingTool;

const isMarking = (tool: PictureTool): tool is MarkingTool => tool in PROMPTS;

/**
 * What lies over the canvas while it is edited. It takes the pointer, so that a click selects a button and does not press it.
 * While the world plays it lets the pointer through.
 */
export class Picture {
  readonly root: HTMLElement;
  readonly gizmo: Gizmo;
  showsGrid = true;
  readonly #session: Session;
  readonly #editor: Editor<Engine>;
  readonly #highlight = new Highlight();
  readonly #badges: Badges;
  readonly #marking: Marking;
  readonly #grid: Grid;
  readonly #hint = element('p', { class: 'hint surface', role: 'status' });
  readonly #cover: HTMLElement;
  readonly #onMarked: (tool: MarkingTool) => void;
  #tool: PictureTool = 'move';
  /** The latest, for its keys and its place. */
  #pointer: PointerEvent | undefined;
  #isStale = true;

  constructor(session: Session, editor: Editor<Engine>, onMarked: (tool: MarkingTool) => void, signal: AbortSignal) {
    this.#session = session;
    this.#editor = editor;
    this.#onMarked = onMarked;
    this.gizmo = new Gizmo(editor);
    this.#badges = new Badges(editor);
    this.#marking = new Marking(editor);
    this.#grid = new Grid(editor.world);
    const drawing = shape('svg', { 'aria-hidden': 'true' }, this.#highlight.root, this.gizmo.root, this.#marking.root);
    const label = 'The picture. Arrow keys turn the view, and Enter clicks its middle.';
    const cover = element(
      'div',
      { class: 'cover', role: 'application', tabindex: '0', 'aria-label': label },
      this.#badges.root,
      drawing,
    );
    this.#cover = cover;
    this.root = element('div', { class: 'picture' }, cover, this.#hint);
    for (const name of ['pointermove', 'pointerup'] as const)
      cover.addEventListener(name, (event) => (this.#pointer = event));
    cover.addEventListener('pointerleave', () => (this.#pointer = undefined));
    cover.addEventListener('pointerdown', () => this.focus());
    // Any key would make a browser show the focus, but only these mean that there is no pointer to aim with.
    cover.addEventListener('keyup', ({ key }) => /^(Tab|Arrow|Enter)/.test(key) && cover.classList.add('keyed'));
    cover.addEventListener('keydown', (event) => {
      if (event.key.startsWith('Arrow')) this.#pointer = undefined;
      if (event.key !== 'Enter') return;
      event.preventDefault();
      this.#click(this.lens.middle, event);
    });
    session.steerBy(cover, signal);
    bindClicks(cover, { click: (x, y) => this.#click(new Vector2(x, y), this.#pointer), doubleClick() {} }, signal);
    editor.listen(() => (this.#isStale = true));
  }

  get lens(): Lens {
    return new Lens(this.#session.engine);
  }

  get tool(): PictureTool {
    return this.#tool;
  }
  set tool(tool: PictureTool) {
    this.#tool = tool;
    this.#marking.clear();
  }

  /** In a room the world always plays, and is edited as it does. */
  get #isTried(): boolean {
    const { state, resettable } = this.#editor.run;
    return state === 'playing' && resettable && !isMarking(this.#tool);
  }

  focus(): void {
    this.#cover.classList.remove('keyed');
    this.#cover.focus();
  }

  /** Gives up what is under way, one thing at each call. */
  escape(): void {
    if (this.gizmo.cancel()) return;
    if (isMarking(this.#tool)) this.tool = this.#marking.count > 0 ? this.#tool : 'move';
    else this.#editor.select([]);
  }

  /** Where a new thing goes. `at` is in the window. */
  spot(at?: { x: number; y: number }): Vector3 {
    const { lens } = this;
    const { left, top, width, height } = this.root.getBoundingClientRect();
    const pixel = at && new Vector2(at.x - left, at.y - top);
    const isWithin = pixel && pixel.x >= 0 && pixel.y >= 0 && pixel.x <= width && pixel.y <= height;
    const { focus } = this.#session.stage.pose;
    return lens.spotAt(isWithin ? pixel : lens.middle, focus, roundLength(focus));
  }

  meshAt({ x, y }: { x: number; y: number }): Node | null {
    const { left, top } = this.root.getBoundingClientRect();
    const hit = this.lens.hitAt(new Vector2(x - left, y - top));
    return hit && authoredOver(hit);
  }

  /** Brings nodes into the middle of the view, from the present side. With none, it is everything. */
  frame(nodes: readonly Node[]): void {
    const session = this.#session;
    const { pose } = session.stage;
    const all = nodes.length > 0 ? nodes : this.#editor.world.roots.filter(isAuthored);
    const box = drawnBoxAround(all);
    const size = box.isEmpty() ? 0 : box.getSize(new Vector3()).length();
    const { x, y } = this.lens.size;
    session.takeControl();
    if (size > 0) pose.focus = (0.62 * size) / (pose.halfHeight * Math.min(1, x / y));
    pose.position.copy(box.getCenter(new Vector3())).addScaledVector(pose.forward, -pose.focus);
    session.navigator.scale = Math.max(session.navigator.scale, size);
    session.stage.keepInRange();
    session.stage.apply();
  }

  /** Swings the view down round what it looks at, until the horizon is in it. */
  showHorizon(): void {
    const { stage } = this.#session;
    this.#session.takeControl();
    const { pose } = stage;
    const subject = pose.position.clone().addScaledVector(pose.forward, pose.focus);
    pose.pitch = Math.max(pose.pitch, -Math.atan(pose.halfHeight / 3));
    pose.position.copy(subject).addScaledVector(pose.forward, -pose.focus);
    stage.apply();
  }

  #click(pixel: Vector2, keys?: Pick<MouseEvent, 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'>): void {
    const [editor, tool, { lens }] = [this.#editor, this.#tool, this];
    if (isMarking(tool)) {
      this.#marking.hover(lens, pixel, !!keys?.altKey);
      attempt(this.root, () => this.#marking.take(tool) && this.#onMarked(tool));
      return;
    }
    const hit = lens.hitAt(pixel);
    const mesh = hit && authoredOver(hit);
    const { selection } = editor;
    if (!(keys?.shiftKey || keys?.ctrlKey || keys?.metaKey))
      editor.select(mesh ? [keys?.altKey ? mesh : chosenBy(mesh, selection)] : []);
    else if (mesh) {
      const others = selection.filter((node) => !node.store.tree.contains(node.index, mesh.index));
      editor.select(others.length < selection.length ? others : [...selection, chosenBy(mesh, selection)]);
    }
  }

  /** Some ten times a second. */
  refresh(): void {
    const [tool, tried] = [this.#tool, this.#isTried];
    const isEmpty = !this.#editor.world.roots.some(isAuthored);
    const idle = tried
      ? 'Playing. Try things out; Reset puts them back.'
      : isEmpty
        ? 'Drop models here, or choose Add.'
        : '';
    setText(this.#hint, isMarking(tool) ? PROMPTS[tool][this.#marking.count] : idle);
    this.#hint.hidden = !this.#hint.textContent;
    this.#cover.classList.toggle('tried', tried);
    this.#cover.classList.toggle('marks', isMarking(tool));
    this.#badges.refresh();
    this.#grid.show(this.showsGrid && !tried ? this.#session.stage.pose.focus : null);
  }

  /** At each frame. */
  draw(): void {
    const [{ lens }, tool, pointer, tried] = [this, this.#tool, this.#pointer, this.#isTried];
    const { selection } = this.#editor;
    if (this.#isStale) {
      this.#highlight.show(tried ? [] : selection);
      this.gizmo.outdate();
      this.#grid.outdate();
      this.#isStale = false;
    }
    if (isMarking(tool)) {
      const { left, top } = this.root.getBoundingClientRect();
      const pixel = pointer
        ? new Vector2(pointer.x - left, pointer.y - top)
        : this.#cover.matches('.keyed:focus')
          ? lens.middle
          : null;
      this.#marking.hover(lens, pixel, !!pointer?.altKey);
    }
    this.#highlight.draw(lens);
    this.#badges.draw(lens);
    this.#marking.draw(lens);
    this.gizmo.draw(lens, isMarking(tool) || tried || selection.at(-1)?.has(Measurement) ? null : tool);
  }

  /** Takes all that it has added out of the world. */
  clear(): void {
    this.gizmo.cancel();
    this.tool = 'move';
    this.#highlight.show([]);
    this.#grid.show(null);
    this.#isStale = true;
  }
}
