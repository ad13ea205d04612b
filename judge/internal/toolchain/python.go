package toolchain

func addPythonDriver(j *job) error {
	j.args = append([]string{j.entry}, j.signature()...)
	j.entry = "gavel_driver.py"
	j.files[j.entry] = driverFile("driver.py")
	return nil
}
