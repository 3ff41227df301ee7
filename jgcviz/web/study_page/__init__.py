"""The page that shows classes separating as labels are added."""
