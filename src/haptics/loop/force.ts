// From the proxy and the tip to a force.
import { Vector3 } from 'three';
import type { ProxyBall } from './proxy.ts';
import type { Solid } from './solid.ts';

const [stretch, axis, offset, slope] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];

export class Force {
  readonly total = new Vector3();
  /** The part of it that a volume gives. */
  readonly drag = new Vector3();
  /** How far the tip is below the surface. */
  depth = 0;
  stiffness = 0;

  /** A surface that is pressed harder than it can bear is opened. */
  compute(proxy: ProxyBall, tip: Vector3, velocity: Vector3, maxStiffness: number): void {
    const { touching, inside, normal } = proxy;
    this.total.copy(this.drag.copy(velocity).multiplyScalar(-(inside?.feel.density ?? 0)));
    const lift = stretch.subVectors(proxy.position, tip).dot(normal);
    this.depth = touching ? Math.max(lift - proxy.radius, 0) : 0;
    this.stiffness = Math.min(touching?.feel.stiffness ?? 0, maxStiffness);
    if (!touching || this.depth === 0) return;
    const { damping, texture, puncture } = touching.feel;
    // Bumps come in with the first of the depth, so that contact starts from no force.
    const bumps = texture > 0 ? Math.min(this.depth / texture, 1) : 0;
    const height = bumps > 0 ? bumps * bumpsAt(touching, proxy.position) : 0;
    const pressure = Math.max(this.stiffness * (this.depth + height) - damping * velocity.dot(normal), 0);
    this.total.addScaledVector(normal, pressure).addScaledVector(stretch.projectOnPlane(normal), this.stiffness);
    if (bumps > 0) this.total.addScaledVector(slope.projectOnPlane(normal), -bumps * pressure);
    if (puncture !== null && this.stiffness * this.depth >= puncture) touching.open = true;
  }
}

/** A wave along each of the solid's axes. Returns their height, and leaves their gradient in `slope`. */
function bumpsAt({ matrix, feel }: Solid, point: Vector3): number {
  const [amplitude, rate] = [feel.texture / 2, (2 * Math.PI) / feel.grain];
  let height = 0;
  offset.setFromMatrixPosition(matrix).subVectors(point, offset);
  slope.set(0, 0, 0);
  for (let column = 0; column < 3; column++) {
    const phase = rate * axis.setFromMatrixColumn(matrix, column).normalize().dot(offset);
    height += amplitude * Math.sin(phase);
    slope.addScaledVector(axis, amplitude * rate * Math.cos(phase));
  }
  return height;
}
