import { Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { viewfinders } from '../service.ts';
import { Velocity } from './motion.ts';

const matrix = new Matrix4();
const before = new Vector3();

/** The ears, which are where the observer's camera is drawn, or at the origin if there is none. */
export class Listener {
  readonly position = new Vector3();
  readonly velocity = new Velocity();
  readonly right = new Vector3(1, 0, 0);
  readonly up = new Vector3(0, 1, 0);
  readonly back = new Vector3(0, 0, 1);
  sector: Node | null = null;
  camera: Node | null = null;

  /** `gliding` says that the picture is between two cameras, which is no movement of anyone's head. */
  update(camera: Node | null, dt: number, speedOfSound: number, gliding: boolean): void {
    before.copy(this.position);
    if (camera) matrix.fromArray(camera.drawnMatrix);
    if (!camera || !Math.abs(matrix.determinant())) matrix.identity();
    this.position.setFromMatrixPosition(matrix);
    this.right.setFromMatrixColumn(matrix, 0).normalize();
    this.up.setFromMatrixColumn(matrix, 1).normalize();
    this.back.setFromMatrixColumn(matrix, 2).normalize();
    this.sector = camera && sectorOf(camera);
    if (camera !== this.camera || gliding || (camera && viewfinders.has(camera))) this.velocity.rest();
    else if (dt > 0) this.velocity.observe(before, this.position, dt, speedOfSound / 2);
    this.camera = camera;
  }

  /** Turns a direction in the world into the listener's own space. */
  localise(direction: Vector3, out: Vector3): Vector3 {
    return out.set(direction.dot(this.right), direction.dot(this.up), direction.dot(this.back));
  }
}
