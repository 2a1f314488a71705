import { rename, rm, writeFile } from 'node:fs/promises';

export const UNFINISHED_SUFFIX = '.part';

/** A reader sees the old file or all of the new one, never half of it. */
export async function writeWhole(file: string, content: Parameters<typeof writeFile>[1]): Promise<void> {
  const temporary = file + UNFINISHED_SUFFIX;
  try {
    await writeFile(temporary, content);
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}
