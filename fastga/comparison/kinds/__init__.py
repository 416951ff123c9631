"""What can be compared: tours, vehicle routes and functions, each a subclass of `Instance`."""
