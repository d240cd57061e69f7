import { field } from '../../core/fields.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { platesOf } from '../../picking/plates.ts';
import type { PanelModel } from './model.ts';
import { Roster } from './roster.ts';
import type { Panels } from './service.ts';
import { placeOf } from './surface/places.ts';
import { Surface } from './surface/surface.ts';
import { Words } from './surface/words.ts';

const placeField = field.choice('page', 'world');

/** Sorts the panels that are shown into those of the page and those of the world. */
export class Shows implements Panels {
  readonly onPage = new Map<Node, PanelModel>();
  readonly surfaces = new Map<Node, Surface>();
  /** Rises when a panel comes, goes or changes its form. */
  version = 0;
  readonly #world: World;
  readonly #roster: Roster;
  #words: Words | undefined;
  #auto: Panels['auto'] = 'page';

  constructor(world: World, warn: (message: string) => void) {
    this.#world = world;
    this.#roster = new Roster(world, {
      shown: (model) => this.#show(model),
      hidden: (node) => this.#hide(node),
      moved: (node) => this.surfaces.get(node)?.locate(),
      warn,
    });
  }

  get auto(): Panels['auto'] {
    return this.#auto;
  }
  set auto(place: Panels['auto']) {
    this.#auto = placeField.parse(place, 'auto');
    this.update();
    for (const model of this.#roster.models.values()) this.#show(model);
  }

  pointOf(node: Node, part?: string | number): Vec3 | null {
    this.#world.checkOwn(node, 'node');
    this.update();
    let surface: Surface | undefined;
    for (let at: Node | null = node; at && !surface; at = at.parent) surface = this.surfaces.get(at);
    if (!surface || (surface.face.model.node !== node && !surface.face.model.all.has(node))) return null;
    const place = placeOf(surface.face, node, part);
    return place && surface.pointAt(...place);
  }

  update(): void {
    this.#roster.update();
  }

  #show(model: PanelModel): void {
    const { node, values } = model;
    const isOnPage = (values.show === 'auto' ? this.#auto : values.show) === 'page';
    if (!(isOnPage ? this.onPage : this.surfaces).has(node)) this.#hide(node);
    if (isOnPage) this.onPage.set(node, model);
    else if (this.surfaces.has(node)) this.surfaces.get(node)?.update(model);
    else {
      this.#words ??= new Words();
      const surface = new Surface(model, this.#words);
      this.surfaces.set(node, surface);
      platesOf(this.#world).add(surface);
    }
  }

  #hide(node: Node): void {
    const surface = this.surfaces.get(node);
    surface?.putDown();
    if (surface) platesOf(this.#world).delete(surface);
    this.surfaces.delete(node);
    this.onPage.delete(node);
    this.version++;
  }

  dispose(): void {
    this.#roster.dispose();
  }
}
