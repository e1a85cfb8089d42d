"""The only code that knows Selenium, chromedriver and Chrome."""
