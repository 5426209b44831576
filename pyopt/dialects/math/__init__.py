"""The math dialect: functions beyond plain arithmetic, on scalars or element by element."""
