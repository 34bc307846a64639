"""An Appium script that knows nothing of tapfarm. Usage: script.py URL sign-in|stay|APP"""
import sys
import time

from appium import webdriver
from appium.options.android import UiAutomator2Options
from appium.webdriver.common.appiumby import AppiumBy

url, task = sys.argv[1:]
demo = "dev.tapfarm.demo"
options = UiAutomator2Options()
options.device_name = "Android Emulator"
if task == "stay":
    options.new_command_timeout = 10
elif task != "sign-in":
    options.app = task

driver = webdriver.Remote(url, options=options)
try:
    print(driver.capabilities["tapfarm:job"], flush=True)
    driver.implicitly_wait(60)
    if task == "stay":
        while driver.page_source:
            time.sleep(0.5)
    elif task == "sign-in":
        driver.execute_script("mobile: clearApp", {"appId": demo})
        driver.activate_app(demo)
        driver.find_element(AppiumBy.ID, f"{demo}:id/email").send_keys("ada@example.com")
        driver.find_element(AppiumBy.ID, f"{demo}:id/password").send_keys("correct-horse")
        driver.find_element(AppiumBy.ID, f"{demo}:id/sign-in").click()
        assert driver.find_element(AppiumBy.ANDROID_UIAUTOMATOR, 'new UiSelector().text("Hello, Ada")').is_displayed()
        assert driver.get_screenshot_as_png().startswith(b"\x89PNG")
    else:
        assert driver.current_package == "io.appium.android.apis", driver.current_package
finally:
    driver.quit()
