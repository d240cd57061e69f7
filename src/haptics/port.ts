/** @internal The way to a haptic loop. Messages are plain data and typed arrays, so a socket can carry them too. */
export interface LoopPort {
  /** Whether the loop runs in this process, and so may be handed shared memory. */
  readonly isLocal: boolean;
  send(message: unknown, transfer?: ArrayBuffer[]): void;
  listen(listener: (message: unknown) => void): void;
  /** Is called once, with the cause, if the loop ends by anything but `close`. */
  onEnd(listener: (reason: string) => void): void;
  /** Stops the force, and then the loop. */
  close(): void;
}

/** A VRPN force device, as a device file gives it. The loop has a connection of its own to it. */
export interface ForceDevice {
  readonly host: string;
  readonly port: number;
  /** The sender of its poses and buttons, to which forces go too. */
  readonly device: string;
  readonly sensor: number;
  /** In newtons. Nothing that a scene or a page says can raise it. */
  readonly maxForce: number;
  /** In N/m: the stiffest surface that it is asked for. */
  readonly maxStiffness: number;
  /** How a surface is sent. */
  readonly surfaces: 'planes' | 'fields';
}

/** @internal The word by which a process has its loop send the stops, even as it exits. */
export const Halt = { Running: 0, Asked: 1, Done: 2 } as const;
