// Detects paths that other computers can modify: those on a network share or in a synced directory.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve, sep } from 'node:path';

const NETWORK_TYPE =
  /^(nfs4?|cifs|smb3|smbfs|afpfs|webdav|davfs|afs|ceph|lustre|gpfs|fuse\.(sshfs|rclone|gvfsd-fuse|kio-fuse|glusterfs|s3fs))$/;

const SYNCED_NAME =
  /^(OneDrive( ?- ?.+)?|Dropbox( \(.+\))?|Google ?Drive|My Drive|Shared drives|iCloud ?Drive|Mobile Documents|CloudStorage|Nextcloud|ownCloud|Box Sync)$/i;

/**
 * Markers that OneDrive (also in a SharePoint library), Dropbox, Syncthing, Nextcloud and ownCloud create in the sync
 * root.
 */
const SYNCED_MARKERS = [
  '.849C9593-D756-4E56-8D6E-42412F2A707B',
  '.dropbox.cache',
  '.stfolder',
  '.nextcloudsync.log',
  '.owncloudsync.log',
];

const isInside = (path: string, directory: string): boolean =>
  path.startsWith(directory.endsWith(sep) ? directory : directory + sep);

/** `mountTable` is the content of /proc/self/mounts on Linux, or the output of `mount` on macOS. */
export function isOnNetworkMount(path: string, mountTable: string): boolean {
  const mounts = mountTable.split('\n').flatMap((line) => {
    const [, mountPoint, type] = /^.+? on (\/.*) \((\w+)[,)]/.exec(line) ?? /^\S+ (\/\S*) (\S+) /.exec(line) ?? [];
    const directory = mountPoint?.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)));
    return directory && isInside(path, directory) ? [{ directory, type }] : [];
  });
  return NETWORK_TYPE.test(mounts.sort((a, b) => a.directory.length - b.directory.length).at(-1)?.type ?? '');
}

function isOnNetwork(path: string): boolean {
  // The real path of a mapped drive is its \\server\share.
  if (process.platform === 'win32') return path.startsWith('\\\\');
  const mountTable = existsSync('/proc/self/mounts')
    ? readFileSync('/proc/self/mounts', 'utf8')
    : spawnSync('/sbin/mount', { encoding: 'utf8' }).stdout;
  return isOnNetworkMount(path, mountTable ?? '');
}

function isSynced(path: string): boolean {
  const directory = dirname(path);
  if (directory === path) return false;
  const iCloudPath = join(homedir(), 'Library', 'Mobile Documents', 'com~apple~CloudDocs', basename(directory));
  return (
    SYNCED_NAME.test(basename(directory)) ||
    SYNCED_MARKERS.some((marker) => existsSync(join(directory, marker))) ||
    (dirname(directory) === homedir() && existsSync(iCloudPath)) ||
    isSynced(directory)
  );
}

/** `path` must not contain symlinks. */
export function isSharedDirectory(path: string): boolean {
  const configuredDirectories = (process.env.ASSAY_SHARED ?? '').split(delimiter).filter(Boolean);
  return (
    configuredDirectories.some((directory) => isInside(path, resolve(directory))) || isOnNetwork(path) || isSynced(path)
  );
}
