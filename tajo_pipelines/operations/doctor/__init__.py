"""`tajo doctor`."""
