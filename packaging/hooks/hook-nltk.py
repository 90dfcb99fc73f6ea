"""Replaces the usual hook, which would bundle any nltk data that the build computer has."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("nltk", includes=["VERSION"])
