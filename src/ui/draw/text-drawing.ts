import type { ComponentType, ComponentValues } from '../../core/component.ts';
import type { Cursor } from '../../core/journal.ts';
import type { World } from '../../core/world.ts';
import type { DrawerFrame, DrawerTools, DrawerView, Drawing, Drawn } from '../../render/drawers/drawer.ts';
import type { View } from '../../scene/view.ts';
import { type Cover, coverIn, stretched } from '../cover.ts';
import type { Board } from '../text/board.ts';
import { HudText, Label, Text } from '../text/components.ts';
import { Roster } from '../text/roster.ts';
import { Blocks } from './blocks.ts';
import { Faces, type FontEvents } from './faces.ts';
import { Lens } from './lens.ts';
import { Overlays } from './overlays.ts';
import { Pen } from './pen.ts';
import { Quads } from './quads.ts';
import { WorldTexts } from './world-texts.ts';

/** What outlives a device. */
export interface TextHost extends FontEvents {
  readonly world: World;
  readonly board: Board;
  /** True in the frames of `engine.start`, which may leave work for later and ease labels into place. */
  readonly live: boolean;
  cover(): Cover;
}

/** How long a live frame may spend on laying out and painting, in milliseconds. */
const BUDGET = 5;
/** Seconds that labels move on by after a pause. */
const LONGEST_STEP = 1 / 30;
const MAX_COARSENESS = 16;
/** Frames between tries at finer tiles, once the atlas has been too small. */
const PATIENCE = 600;

/** Draws all texts, labels and head-up displays on one device. */
export class TextDrawing implements Drawing {
  readonly #host: TextHost;
  readonly #faces: Faces;
  readonly #quads: Quads;
  readonly #pen: Pen;
  readonly #worldTexts: WorldTexts;
  readonly #overlays: Overlays;
  readonly #texts: Roster<ComponentValues<typeof Text>>;
  readonly #huds: Roster<ComponentValues<typeof HudText>>;
  readonly #labels: Roster<ComponentValues<typeof Label>>;
  /** Open while there are labels, which anything may come to hide. */
  #cursor: Cursor | null = null;
  #views: readonly View[] = [];
  /** The view that labels were laid out for in this frame. */
  #first: Lens | null = null;
  /** What they were last laid out from. */
  #arranged: unknown[] = [];
  #arrangedAt = 0;
  /** Of the canvas. It is read only while there are labels or a head-up display. */
  #cover: Cover | null = null;

  constructor(tools: DrawerTools, host: TextHost) {
    this.#host = host;
    this.#faces = new Faces(host);
    this.#quads = new Quads(tools);
    this.#pen = new Pen(this.#quads, this.#faces);
    const desk = { quads: this.#quads, pen: this.#pen, blocks: new Blocks(this.#faces) };
    this.#worldTexts = new WorldTexts(desk);
    this.#overlays = new Overlays(desk);
    this.#texts = new Roster(host.world, Text);
    this.#huds = new Roster(host.world, HudText);
    this.#labels = new Roster(host.world, Label);
  }

  update(): boolean {
    const { world, board } = this.#host;
    const changes = [this.#texts.update(), this.#huds.update(), this.#labels.update()];
    const hasLabels = this.#labels.members.length > 0;
    const cover = hasLabels || this.#huds.members.length > 0 ? this.#host.cover() : null;
    changes.push(JSON.stringify(cover) !== JSON.stringify(this.#cover));
    this.#cover = cover;
    const hasAny = hasLabels || this.#texts.members.length + this.#huds.members.length > 0;
    if (hasLabels) this.#cursor ??= world.cursor({ drawn: true });
    else if (this.#cursor) this.#dropLabels();
    if (this.#cursor && !this.#cursor.take().empty) board.outdate();
    return (this.#faces.update() && hasAny) || changes.includes(true) || this.#pen.behind || board.restless;
  }

  begin({ views, lightingVersion }: DrawerFrame): void {
    const pen = this.#pen;
    this.#views = views;
    this.#first = null;
    this.#quads.begin(lightingVersion);
    pen.begin(this.#host.live ? BUDGET : Infinity);
    if (pen.coarseness > 1 && this.#quads.frame % PATIENCE === 0) pen.coarseness /= 2;
  }

  cull(drawerView: DrawerView): readonly Drawn[] {
    const { view, own } = drawerView;
    const [texts, huds, labels] = [this.#texts.members, this.#huds.members, this.#labels.members];
    if (texts.length + huds.length + labels.length === 0) return [];
    const lens = new Lens(drawerView);
    // Through a portal or in a window, nothing is on top. Elsewhere the nearest range draws those of all ranges.
    const isOwn = this.#views.some(({ pose }) => pose === view.pose);
    const head = isOwn ? this.#views[0] : view;
    const onTop = isOwn ? texts.filter(({ values }) => values.onTop) : [];
    const drawn = this.#worldTexts.draw(
      onTop.length > 0 ? texts.filter(({ values }) => !values.onTop) : texts,
      lens,
      head,
    );
    if (own < 0) return drawn;
    // The few that are on top must not wait behind a crowd of others.
    this.#pen.extend();
    if (onTop.length > 0) this.#worldTexts.drawOnTop(onTop, lens, this.#views[own], head);
    if (this.#cover) this.#overlay(lens, own, this.#cover);
    return [...drawn, ...this.#quads.take(-Infinity, true)];
  }

  rare(): readonly Drawn[] {
    const hasAny = [Text, HudText, Label].some((type: ComponentType) => this.#host.world.queryDrawn(type).length > 0);
    return hasAny ? this.#quads.blanks() : [];
  }

  #overlay(whole: Lens, own: number, cover: Cover): void {
    const { viewport, hud } = this.#views[own];
    const { shown } = whole.view;
    const { stretch } = whole;
    const lens = shown ? whole.within(shown, stretch) : whole;
    const [x, y, across, down] = viewport;
    const [left, top] = [(x * lens.width) / across, (y * lens.height) / down];
    const { free, boxes } = coverIn(stretched(cover, stretch), {
      left,
      top,
      right: left + lens.width,
      bottom: top + lens.height,
    });
    const hudLens = hud ? lens.within(hud) : lens;
    const room = hud ? { left: 0, top: 0, right: hudLens.width, bottom: hudLens.height } : free;
    const huds = hud === null ? [] : this.#overlays.placeHud(this.#huds.members, room);
    if (own === 0 && this.#labels.members.length > 0) {
      const taken = (hud ? [] : huds).map(({ left, top, right, bottom }) => ({ left, top, right, bottom }));
      this.#host.board.stretch = stretch;
      this.#arrange(lens, { free, boxes: [...boxes, ...taken] });
    }
    if (this.#first && looksAlike(this.#first.view, lens.view))
      this.#overlays.drawLabels(this.#host.board.posted, this.#first, lens);
    this.#overlays.drawHud(huds, hudLens);
  }

  #arrange(lens: Lens, cover: Cover): void {
    const { board, live } = this.#host;
    const [view, now] = [{ ...this.#views[0], ...this.#views[0].shown }, performance.now()];
    this.#first = lens;
    const from = [
      view.left,
      view.right,
      view.top,
      view.bottom,
      lens.width,
      lens.height,
      this.#faces.version,
      ...view.pose.elements,
    ];
    if (from.some((value, index) => value !== this.#arranged[index])) board.outdate();
    this.#arranged = from;
    const seconds = live ? Math.min((now - this.#arrangedAt) / 1000, board.restless ? 0.1 : LONGEST_STEP) : Infinity;
    this.#arrangedAt = now;
    board.update(this.#labels.members, view, [lens.width, lens.height], cover, this.#overlays.sizeOf, seconds);
  }

  end(): void {
    const pen = this.#pen;
    if (!this.#first) this.#host.board.clear();
    if (this.#quads.end()) return;
    this.#host.warn('too-much-text', 'the text in view does not fit its atlas, so it is drawn coarser');
    if (pen.coarseness >= MAX_COARSENESS) return;
    pen.coarseness *= 2;
    pen.behind = true;
  }

  #dropLabels(): void {
    this.#cursor?.close();
    this.#cursor = null;
    this.#host.board.clear();
  }

  dispose(): void {
    this.#dropLabels();
    for (const roster of [this.#texts, this.#huds, this.#labels]) roster.close();
    this.#faces.dispose();
    this.#quads.dispose();
  }
}

/** Whether labels that are square to one view can be read in another, as by a second eye or on a tiled wall. */
function looksAlike(first: View, other: View): boolean {
  const [a, b] = [first.pose.elements, other.pose.elements];
  return first.sector === other.sector && a[8] * b[8] + a[9] * b[9] + a[10] * b[10] > 0.9;
}
