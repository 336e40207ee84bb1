export * from './blob-store';
export * from './folder-store';
export * from './s3-store';
