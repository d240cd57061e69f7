import { type Box3, Quaternion, Vector3 } from 'three';
import { Cut, CutHandles, type Node, sectorOf, teleport, UNSAVED } from '../../index.ts';
import type { Stage } from '../stage/stage.ts';

export type SectionShape = 'none' | 'plane' | 'box';

/** How much wider than the scene a frame is, so that its handles stand clear. */
const MARGIN = 1.12;
const BACK = new Vector3(0, 0, 1);

/** The user's own cut through the scene. Its node is never saved or sent. */
export class Section {
  readonly #stage: Stage;
  #node: Node | null = null;

  constructor(stage: Stage) {
    this.#stage = stage;
  }

  get node(): Node | null {
    return this.#node?.alive ? this.#node : null;
  }

  get shape(): SectionShape {
    return this.node?.get(Cut)?.shape ?? 'none';
  }

  /** A plane starts through the middle, and a box on the corner of the scene that is nearest the eye. */
  set shape(shape: SectionShape) {
    this.node?.destroy();
    if (shape === 'none') return;
    const { camera, box } = this.#stage;
    const node = camera.world.spawn(
      { name: 'section', tags: [UNSAVED] },
      Cut({ shape, invert: shape === 'box' }),
      CutHandles(),
    );
    this.#node = node;
    teleport(node, { sector: sectorOf(camera) });
    const towards = this.#towardsEye;
    if (shape === 'plane') {
      const shares = towards.toArray().map(Math.abs);
      this.across(shares.indexOf(Math.max(...shares)));
      return;
    }
    const size = sizeOf(box).multiplyScalar(MARGIN / 2);
    const corner = new Vector3(...towards.toArray().map((value) => (value < 0 ? -0.5 : 0.5))).multiply(size);
    node.setPosition(...corner.add(box.getCenter(new Vector3())).toArray()).setScale(...size.toArray());
  }

  get #towardsEye(): Vector3 {
    this.#stage.follow();
    return this.#stage.pose.forward.clone().negate();
  }

  /** Lays the plane across an axis of the world, open towards the eye. */
  across(axis: number): void {
    const { box } = this.#stage;
    const normal = new Vector3().setComponent(axis, this.#towardsEye.getComponent(axis) < 0 ? -1 : 1);
    const turn = new Quaternion().setFromUnitVectors(BACK, normal);
    const { x, y } = sizeOf(box).multiplyScalar(MARGIN).applyQuaternion(turn.clone().invert());
    this.node
      ?.set(Cut, { invert: false })
      .setPosition(...box.getCenter(new Vector3()).toArray())
      .setRotation(...turn.toArray())
      .setScale(Math.abs(x), Math.abs(y), 1);
  }
}

/** A flat or empty scene still gets a frame. */
function sizeOf(box: Box3): Vector3 {
  const size = box.getSize(new Vector3());
  return size.max(new Vector3().addScalar((size.length() || 1) / 10));
}
