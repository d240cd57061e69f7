/** How the workbench's world is saved: into the scene's folder by this page, or by a room's server. */
export interface Filing {
  readonly title: string;
  readonly isDirty: boolean;
  readonly isBusy: boolean;
  /** Resolves to whether it was saved. */
  save(): Promise<boolean>;
  saveAs?(): Promise<boolean>;
  /** Throws away what is kept of unsaved work. */
  discard?(): Promise<void>;
  dispose(): void;
}
