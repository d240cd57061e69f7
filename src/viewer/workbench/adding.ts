import { Vector3 } from 'three';
import { Animator } from '../../animation/animator.ts';
import { play } from '../../animation/play.ts';
import { clipsOf } from '../../animation/targets.ts';
import { SoundSource } from '../../audio/components.ts';
import type { Editor } from '../../edit/editor.ts';
import { freeName, homeOf, isAuthored, namesBelow, shift, standAt } from '../../edit/nodes.ts';
import { withoutExtension } from '../../files/sources/paths.ts';
import { box, type Engine, Mesh, ModelInstance, material, type Node, teleport } from '../../index.ts';
import { Terrain } from '../../nature/terrain/components.ts';
import { Exploded } from '../../present/components.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { attempt, notify } from '../../widgets/actions.ts';
import type { MenuItem } from '../../widgets/menu.ts';
import { titleOfAll } from '../../widgets/words.ts';
import { chooseFiles, type Dropped, droppedSource } from '../dropped.ts';
import type { Session } from '../session.ts';
import type { LoadDefaults } from '../stage/manifest.ts';
import { addMissingPlugins } from '../stage/plugins.ts';
import { roundLength } from './picture/grid.ts';
import type { Picture } from './picture/picture.ts';
import { isOddlySized, offerUnits } from './sizing.ts';
import { THINGS, type Thing } from './things.ts';
import { hasOwnView, setStartingView } from './views.ts';

const PILED = ' Each model is where its file puts it. To part them, choose “Stand side by side” under Actions.';

const POSTER_HEIGHT = 1.5;
const IMAGE = /^image\/(png|jpeg|webp|gif|avif|bmp)$/;

type Point = { x: number; y: number };

/** Puts new things into the world: those of the menu, and the user's files. */
export class Adding {
  readonly #session: Session;
  readonly #editor: Editor<Engine>;
  readonly #picture: Picture;
  readonly #defaults: LoadDefaults;

  constructor(session: Session, editor: Editor<Engine>, picture: Picture, defaults: LoadDefaults) {
    this.#session = session;
    this.#editor = editor;
    this.#picture = picture;
    this.#defaults = defaults;
  }

  get items(): MenuItem[] {
    const { root } = this.#picture;
    const fromDisk = (label: string, kind: 'files' | 'folder'): MenuItem => ({
      label,
      icon: 'open',
      group: 'Your files',
      run: () => chooseFiles(kind, (files) => attempt(root, () => this.files(files))),
    });
    const things = THINGS.map((thing) => ({ ...thing, run: () => attempt(root, () => this.thing(thing)) }));
    return [fromDisk('Models, a picture or a sound…', 'files'), fromDisk('A folder of models…', 'folder'), ...things];
  }

  thing({ label, make, isWide }: Pick<Thing, 'label' | 'make' | 'isWide'>, at?: Point): void {
    const editor = this.#editor;
    const { pose } = this.#session.stage;
    const site = {
      spot: this.#picture.spot(at),
      unit: roundLength(pose.focus),
      sight: pose.forward,
      subject: editor.selection,
    };
    editor.edit(`Add “${label}”`, () => {
      const parent = homeOf(editor.world);
      const node = editor.world.spawn({ name: freeName(label, namesBelow(editor.world, parent)), parent });
      make(this.#inView(node), site);
      editor.select([node]);
      if (isWide) this.#picture.showHorizon();
      // It would otherwise open from kilometres away, to show all the land.
      if (node.has(Terrain) && !hasOwnView(editor.world)) setStartingView(this.#session);
    });
  }

  #inView(node: Node): Node {
    const sector = sectorOf(this.#session.stage.camera);
    if (sectorOf(node) !== sector) teleport(node, { sector });
    return node;
  }

  /** Pulls the selection apart, or with none everything, or else puts it together again. */
  async explode(): Promise<void> {
    const editor = this.#editor;
    const { selection, world } = editor;
    const whole = (node: Node): Node => (node.children.some(isAuthored) || !node.parent ? node : whole(node.parent));
    const nodes = [...new Set((selection.length > 0 ? selection : world.roots.filter(isAuthored)).map(whole))];
    const apart = world.query(Exploded).filter((node) => node.get(Exploded)?.amount);
    // The component stays, since slides may name it.
    if (apart.length > 0)
      return void editor.edit('Put together', () => apart.map((node) => node.set(Exploded, { amount: 0 })));
    if (nodes.length === 0) return;
    editor.edit(`Explode ${titleOfAll(nodes)}`, () =>
      editor.select(nodes.map((node) => node.set(Exploded, { amount: 1 }))),
    );
    await addMissingPlugins(editor.engine);
    editor.engine.step(0, { draw: false });
    this.#picture.frame(nodes);
  }

  /** Models stand where they are dropped. A sound plays from there, and an image colours the part there or stands as a picture. */
  async files(given: Dropped | Promise<Dropped>, at?: Point): Promise<void> {
    const [editor, picture] = [this.#editor, this.#picture];
    const { engine, world } = editor;
    const [spot, wasEmpty] = [picture.spot(at), !world.roots.some(isAuthored)];
    const files = await given;
    const [only] = files.size === 1 ? files.values() : [];
    const painted = at ? picture.meshAt(at) : editor.selection.at(-1);
    if (only && IMAGE.test(only.type))
      return painted?.get(Mesh)?.geometry?.values.uvs ? this.#paint(painted, only) : this.#poster(only, at);
    if (only?.type.startsWith('audio/')) {
      const sound = await engine.loadSound(only, { name: only.name });
      return this.thing({
        label: withoutExtension(only.name),
        make: (node) => shift(node.add(SoundSource({ sound, loop: true })), spot),
      });
    }
    const { title, models } = droppedSource(files, this.#defaults);
    const known = new Set(engine.reporter.reports);
    notify(picture.root, `Opening ${title}…`);
    const loaded = (await models[0](engine, {})) as Node;
    const root = editor.adopt(`Add “${title}”`, loaded, (node) => {
      const others = world.roots.filter((other) => other !== node && other !== loaded);
      const parent = homeOf(world, others);
      const taken = (parent?.children ?? others).map(({ name }) => name);
      node.name = freeName(node.name === 'dropped' ? title : node.name, new Set(taken));
      node.traverse((part) => void (clipsOf(part).length > 0 && !part.has(Animator) && play(part)));
      standAt(
        this.#inView(node.setParent(parent, { keepWorldPose: !!parent })),
        (wasEmpty ? new Vector3() : spot).toArray(),
      );
    });
    const isOdd = isOddlySized(root, wasEmpty ? undefined : this.#session.stage.pose.focus);
    if (wasEmpty || isOdd) picture.frame([root]);
    if (isOdd) offerUnits(editor, picture, root);
    const [missed] = engine.reporter.reports.filter((report) => !known.has(report));
    const isPile = !root.has(ModelInstance) && root.children.filter((child) => child.has(ModelInstance)).length > 1;
    if (missed) notify(picture.root, `Added ${title}, but: ${missed.message}`, 'alert');
    else notify(picture.root, `Added ${title}.${isPile ? PILED : ''}`);
  }

  /** A board that faces the eye. */
  async #poster(image: File, at?: Point): Promise<void> {
    const colorMap = await this.#editor.engine.loadTexture(image, { name: image.name });
    const bitmap = await createImageBitmap(image);
    const geometry = box((POSTER_HEIGHT * bitmap.width) / bitmap.height, POSTER_HEIGHT, 0.002);
    bitmap.close();
    const make: Thing['make'] = (node, { spot, unit, sight }) => {
      node.add(Mesh({ geometry, material: material({ colorMap, unlit: true }) }));
      standAt(node.setScale(unit).rotateY(Math.atan2(-sight.x, -sight.z)), spot.toArray());
    };
    this.thing({ label: withoutExtension(image.name), make }, at);
  }

  async #paint(node: Node, image: File): Promise<void> {
    const colorMap = await this.#editor.engine.loadTexture(image, { name: image.name });
    const values = { ...node.get(Mesh)?.material?.values, color: 'white', colorMap };
    this.#editor.edit(`Paint ${titleOfAll([node])}`, () => node.set(Mesh, { material: material(values as never) }));
  }
}
