from browser import chromium, page  # noqa: F401
from web_server import client, data_folder, shared_server  # noqa: F401
