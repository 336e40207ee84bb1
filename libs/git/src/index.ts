export * from './checkout';
export { emptyTree, formatOf, objectId } from './ids';
export { hasTree, packFolder, storePack } from './packs';
export { checkPath, decodePath, encodePath, isSafeName, parentsOf } from './paths';
export * from './repository';
export * from './repository-cache';
export { isFolder, MODES } from './tree-format';
