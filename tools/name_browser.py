"""Prints CHROME_PATH and CHROMEDRIVER_PATH for the tests, which can download neither: name_browser.py chrome|edge"""

import os
import sys

from selenium.webdriver.common.selenium_manager import SeleniumManager

if __name__ == "__main__":
    os.environ["SE_AVOID_STATS"] = "true"
    found = SeleniumManager().binary_paths(["--browser", sys.argv[1], "--skip-driver-in-path"])
    print(f"CHROME_PATH={found['browser_path']}\nCHROMEDRIVER_PATH={found['driver_path']}")
