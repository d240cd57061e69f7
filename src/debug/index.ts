export type { Completion } from './console/interpreter.ts';
export { type DebuggerOptions, debug } from './plugin.ts';
export { type Diagnosis, diagnose } from './profile/diagnosis.ts';
export type { Memory } from './profile/memory.ts';
export { type PassTime, type Picture, type Profile, Profiler, type SystemTime } from './profile/profiler.ts';
export { Debugger, type DebugTab } from './service.ts';
