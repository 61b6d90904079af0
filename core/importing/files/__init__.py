"""Finding the files of an import, in folders, uploads and archives, and naming the people whom they leave unnamed."""
