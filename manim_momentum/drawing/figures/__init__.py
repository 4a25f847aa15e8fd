"""What rides and stands in the landscape: the skater, the ball and the flag."""
