// What the command and its pages say to each other.
import type { LoadOptions } from '../../index.ts';
import type { Compiled } from '../../scripts/host.ts';

export type Point = [number, number, number];

/** A model or script on the command's server. */
export interface ServedFile {
  /** Its path as the user wrote it. */
  name: string;
  url: string;
  /** The address of the folder that its references may reach. */
  root: string;
}

export interface ServedScript extends ServedFile {
  /** The address of its built code. `url` only says where its relative paths start: it is never served. */
  code: string;
  /** The address that its absolute paths start from. */
  volume: string;
}

export interface DrawOptions {
  backend: 'auto' | 'webgpu' | 'webgl2';
  lod?: boolean;
  occlusion?: boolean | 'always';
  governor?: boolean;
  features?: { sortedDraws: number };
}

export type LoadDefaults = Pick<LoadOptions, 'units' | 'up' | 'cache' | 'allowNetwork'>;

/** Which state of the scene's files is served. `/changes` sends each new one. */
export interface Revision {
  /** Differs for each start of the command. */
  run: string;
  count: number;
  /** Why the scripts do not compile. */
  failure?: string;
  /** Counts the changes to files of scripts, which need no new world. */
  edits?: number;
  /** The page whose save has made it. */
  saver?: string;
}

/** The folder that a page may save in, at `save/`. */
export interface Home {
  /** Its address, and that of the folder which a world's references may reach from it. */
  folder: string;
  root: string;
  /** What the scene is called there, unless it is a world file. */
  stem: string;
}

/** `/script-code` */
export type ServedCode = Compiled | { problem: string; remedy: string; file?: string; place?: string };

/** `/scene.json` */
export interface Manifest {
  title: string;
  models: ServedFile[];
  scripts: ServedScript[];
  load: LoadDefaults;
  draw: DrawOptions;
  revision: Revision;
  /** Whether the command bridges lab devices, at `devices/`. */
  devices?: boolean;
  allowScripts?: boolean;
  home?: Home;
  /** The addresses of the files that the scenes import scripts from. */
  scriptModules?: string[];
  /** Under `serve`. `authored` says that a script or a world file built the room. */
  room?: { name: string; authored: boolean };
}

/** The camera and the moment that `render` was asked for. */
export interface Shot {
  eye?: Point;
  target?: Point;
  fov?: number;
  camera?: string;
  time?: number;
}

export type Counts = Record<'trianglesDrawn' | 'drawCalls' | 'visible' | 'occluded' | 'merged' | 'portalViews', number>;

/** One for each window. `png` is null if panels lie over the canvas, so that it takes a picture of the whole page. */
export interface Captured {
  name: string;
  png: string | null;
}

export type ShotResult = { failure: string } | (Counts & { pictures: Captured[]; backend: string; warnings: string[] });
