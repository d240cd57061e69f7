export type { MovieWrite } from './encoder.ts';
export type { MovieFormat, MovieQuality } from './formats.ts';
export { type LiveOptions, type LiveRecording, recordLive } from './live.ts';
export { type CameraPath, cameraPath, type PathPoint, slidePath, turntable } from './paths.ts';
export { type Movie, type MovieOptions, renderMovie } from './render.ts';
