"""Math word problems from an equation and a topic, with every key proved."""
